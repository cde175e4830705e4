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
		       struct span span, struct line_buffer *buffer)
{
	bool has_overlay = debug && y < RAYBOX_OVERLAY_LINES && span.to > RAYBOX_OVERLAY_X;
	struct span seen = span_widened(
		(struct span){span.from, has_overlay ? RAYBOX_OVERLAY_X : span.to}, lanes_width);

	if (seen.from < seen.to) {
		struct rows row = rows_of_colours(buffer->colours + seen.from, seen.to - seen.from);

		LANES_CALL(raybox_paint_lines,
			   &(struct raybox_lines){rom, registers, column, .x = seen.from}, &row);
	}
	if (has_overlay)
		raybox_paint_overlay(&registers->pov, y, buffer);
}

static int lines_alike(const void *its_frame, int y)
{
	const struct raybox_frame *frame = its_frame;

	return frame->debug && y < RAYBOX_OVERLAY_LINES
		       ? 1
		       : raybox_columns_alike(&frame->columns[y], VGA_HEIGHT - y);
}

/* How many lines, from the top, may differ in more than their columns. */
static int lines_restyled(const struct raybox_frame *a, const struct raybox_frame *b)
{
	if (!a || memcmp(a->registers.value, b->registers.value, sizeof(a->registers.value)) != 0)
		return VGA_HEIGHT;
	if (a->debug != b->debug ||
	    (a->debug && !raybox_pov_equal(&a->registers.pov, &b->registers.pov)))
		return RAYBOX_OVERLAY_LINES;
	return 0;
}

static bool column_changed(const struct raybox_frame *a, const struct raybox_frame *b, int y)
{
	return !raybox_columns_equal(&a->columns[y], &b->columns[y]);
}

static struct rect frame_change(const void *old_frame, const void *new_frame)
{
	const struct raybox_frame *before = old_frame, *after = new_frame;
	struct span lines = {0, VGA_HEIGHT};
	struct raybox_column tallest = {0};
	int restyled = lines_restyled(before, after);

	while (lines.to > restyled && !column_changed(before, after, lines.to - 1))
		lines.to--;
	if (restyled > 0 || lines.to == 0)
		return (struct rect){0, 0, VGA_WIDTH, lines.to};
	while (!column_changed(before, after, lines.from))
		lines.from++;
	for (int y = lines.from; y < lines.to; y++)
		tallest.size = (uint16_t)int_max(
			tallest.size, int_max(before->columns[y].size, after->columns[y].size));

	struct span x = raybox_wall_span(&tallest);
	return (struct rect){x.from, lines.from, x.to - x.from, lines.to - lines.from};
}

/* Only lines that the overlay covers, or did cover, need a stop in a line buffer. */
__attribute__((noinline)) static void paint_by_buffer(const struct raybox_frame *frame,
						      struct point corner, struct rows rows)
{
	for (int y = corner.y; y < corner.y + rows.height; y++) {
		struct rows row = rows_part(rows, (struct rect){0, y - corner.y, rows.width, 1});
		struct line_buffer buffer;

		raybox_paint_line(frame->rom, &frame->columns[y], &frame->registers, frame->debug,
				  y, (struct span){corner.x, corner.x + rows.width}, &buffer);
		LANES_CALL(rows_store, &row, buffer.colours + corner.x);
	}
}

static void frame_paint(const void *new_frame, const void *old_frame, struct point corner,
			struct rows rows)
{
	const struct raybox_frame *before = old_frame, *frame = new_frame;
	int restyled = lines_restyled(before, frame);

	if ((frame->debug || restyled == RAYBOX_OVERLAY_LINES) && corner.y < RAYBOX_OVERLAY_LINES) {
		int count = int_min(RAYBOX_OVERLAY_LINES - corner.y, rows.height);

		paint_by_buffer(frame, corner,
				rows_part(rows, (struct rect){0, 0, rows.width, count}));
		if (count == rows.height)
			return;
		rows = rows_part(rows, (struct rect){0, count, rows.width, rows.height - count});
		corner.y += count;
	}

	struct raybox_lines lines = {frame->rom, &frame->registers, &frame->columns[corner.y],
				     restyled < VGA_HEIGHT ? &before->columns[corner.y] : NULL,
				     corner.x};
	LANES_CALL(raybox_paint_lines, &lines, &rows);
}

const struct frame_type raybox_frame_type = {
	.size = sizeof(struct raybox_frame),
	.sideways = true,
	.paint = frame_paint,
	.change = frame_change,
	.lines_alike = lines_alike,
};
