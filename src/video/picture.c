#include "video/picture.h"

static void paint_canvas_line(const void *frame, struct point start, const struct rows *rows)
{
	const struct canvas *canvas = frame;

	LANES_CALL(rows_store, rows, &canvas->colour[start.y][start.x]);
}

struct picture picture_of_canvas(const struct canvas *canvas, bool sideways, uint64_t generation)
{
	static const struct frame_type types[] = {
		{.paint = paint_canvas_line},
		{.paint = paint_canvas_line, .sideways = true},
	};

	return (struct picture){&types[sideways], canvas, generation};
}

const struct canvas *picture_canvas(const struct picture *picture)
{
	return picture->type->paint == paint_canvas_line ? picture->frame : NULL;
}

static void paint_black(const void *frame, struct point start, const struct rows *rows)
{
	LANES_CALL(rows_fill, rows, 0);
}

static const struct frame_type black_type = {.paint = paint_black, .sideways = true};
const struct picture black_picture = {&black_type, "", 0};

struct rect picture_change(const struct picture *before, const struct picture *after)
{
	const struct frame_type *type = after->type;

	if (before->generation != after->generation)
		return VGA_RECT;
	if (memcmp(before->frame, after->frame, type->size) == 0)
		return (struct rect){0};
	return type->change
		       ? type->change(before->frame, after->frame, (struct span){0, VGA_HEIGHT})
		       : VGA_RECT;
}
