#include "video/picture.h"

static void paint_canvas_lines(const void *frame, const void *before, struct point corner,
			       struct rows rows)
{
	const struct canvas *canvas = frame;

	for (int y = 0; y < rows.height; y++) {
		struct rows row = rows_part(rows, (struct rect){0, y, rows.width, 1});

		LANES_CALL(rows_store, &row, &canvas->colour[corner.y + y][corner.x]);
	}
}

static int canvas_lines_alike(const void *frame, int y)
{
	const struct canvas *canvas = frame;
	int end = y + 1;

	while (end < VGA_HEIGHT && memcmp(canvas->colour[y], canvas->colour[end], VGA_WIDTH) == 0)
		end++;
	return end - y;
}

struct picture picture_of_canvas(const struct canvas *canvas, bool sideways, uint64_t generation)
{
	static const struct frame_type types[] = {
		{.paint = paint_canvas_lines, .lines_alike = canvas_lines_alike},
		{.paint = paint_canvas_lines, .lines_alike = canvas_lines_alike, .sideways = true},
	};

	return (struct picture){&types[sideways], canvas, generation};
}

const struct canvas *picture_canvas(const struct picture *picture)
{
	return picture->type->paint == paint_canvas_lines ? picture->frame : NULL;
}

static void paint_black(const void *frame, const void *before, struct point corner,
			struct rows rows)
{
	LANES_CALL(rows_fill, &rows, 0);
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
	return type->change ? type->change(before->frame, after->frame) : VGA_RECT;
}
