#include "chips/raybox/paint.h"

#include <string.h>

#include "base/util.h"

/* A grid of 8x8 boxes: a row for each register, and a box for each of its 20 bits. */
void raybox_paint_overlay(const struct raybox_pov *pov, int y, struct line_buffer *buffer)
{
	enum {
		BITS = 20,
		BOX = 8,
		GREY = 0x15
	};
	const int16_t *const rows[] = {
		&pov->player_x, &pov->player_y, NULL,           &pov->facing_x,
		&pov->facing_y, NULL,           &pov->vplane_x, &pov->vplane_y,
	};
	const int16_t *shown = y % BOX ? rows[y / BOX] : NULL;
	uint8_t *overlay = buffer->colours + RAYBOX_OVERLAY_X;

	memset(overlay, 0, VGA_WIDTH - RAYBOX_OVERLAY_X);
	for (size_t box = 0; shown && box < BITS; box++) {
		bool is_set = (uint32_t)(2 * *shown) >> (BITS - 1 - box) & 1;

		memset(overlay + box * BOX + 1, is_set ? 3 * GREY : GREY, BOX - 1);
	}
	overlay[BITS / 2 * BOX] = 2 * GREY; /* the binary point */
}

void raybox_paint_line(const struct raybox_rom *rom, const struct raybox_column *column,
		       const struct raybox_registers *registers, bool debug, int y,
		       struct line_buffer *buffer)
{
	struct rows row = rows_of_colours(buffer->colours, VGA_WIDTH);

	LANES_CALL(raybox_paint_column, rom, column, registers, 0, &row);
	if (debug && y < RAYBOX_OVERLAY_LINES)
		raybox_paint_overlay(&registers->pov, y, buffer);
}

static bool has_overlay(const struct raybox_frame *frame, int y)
{
	return frame->debug && y < RAYBOX_OVERLAY_LINES;
}

/* Apart, so that the other lines don't pay for its buffer. */
__attribute__((noinline)) static void
paint_with_overlay(const struct raybox_frame *frame, struct point start, const struct rows *rows)
{
	struct line_buffer buffer;

	raybox_paint_line(frame->rom, &frame->columns[start.y], &frame->registers, true, start.y,
			  &buffer);
	LANES_CALL(rows_store, rows, buffer.colours + start.x);
}

static void frame_paint(const void *its_frame, struct point start, const struct rows *rows)
{
	const struct raybox_frame *frame = its_frame;

	if (has_overlay(frame, start.y))
		paint_with_overlay(frame, start, rows);
	else
		LANES_CALL(raybox_paint_column, frame->rom, &frame->columns[start.y],
			   &frame->registers, start.x, rows);
}

static bool columns_equal(const struct raybox_column *a, const struct raybox_column *b)
{
	return a->dist == b->dist && a->v0 == b->v0 && a->size == b->size &&
	       a->wall_side == b->wall_side && a->u == b->u;
}

/* Rays are coarse and textures narrow, so about four lines in ten repeat the one before. */
static int lines_alike(const void *its_frame, int y)
{
	const struct raybox_frame *frame = its_frame;
	int end = y + 1;

	if (has_overlay(frame, y))
		return 1;
	while (end < VGA_HEIGHT && columns_equal(&frame->columns[y], &frame->columns[end]))
		end++;
	return end - y;
}

/* How many lines, from the top, may differ in more than their columns. */
static int lines_restyled(const struct raybox_frame *a, const struct raybox_frame *b)
{
	if (memcmp(a->registers.value, b->registers.value, sizeof(a->registers.value)) != 0)
		return VGA_HEIGHT;
	if (a->debug != b->debug ||
	    (a->debug && !raybox_pov_equal(&a->registers.pov, &b->registers.pov)))
		return RAYBOX_OVERLAY_LINES;
	return 0;
}

static struct rect frame_change(const void *old_frame, const void *new_frame, struct span lines)
{
	const struct raybox_frame *before = old_frame, *after = new_frame;
	struct raybox_column tallest = {0};
	int restyled = int_max(lines_restyled(before, after), lines.from);

	while (lines.to > restyled &&
	       columns_equal(&before->columns[lines.to - 1], &after->columns[lines.to - 1]))
		lines.to--;
	if (restyled > lines.from || lines.to == lines.from)
		return (struct rect){0, lines.from, VGA_WIDTH, lines.to - lines.from};
	while (columns_equal(&before->columns[lines.from], &after->columns[lines.from]))
		lines.from++;
	for (int y = lines.from; y < lines.to; y++)
		tallest.size = (uint16_t)int_max(
			tallest.size, int_max(before->columns[y].size, after->columns[y].size));

	struct span x = raybox_wall_span(&tallest);
	return (struct rect){x.from, lines.from, x.to - x.from, lines.to - lines.from};
}

const struct frame_type raybox_frame_type = {
	.size = sizeof(struct raybox_frame),
	.sideways = true,
	.paint = frame_paint,
	.change = frame_change,
	.lines_alike = lines_alike,
};
