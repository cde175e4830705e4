#include "chips/raybox/paint.h"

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

struct scanline raybox_paint_line(const struct raybox_rom *rom, const struct raybox_column *column,
				  const struct raybox_registers *registers, bool debug, int y,
				  struct line_buffer *buffer)
{
	struct scanline line = {
		.colours = buffer->colours,
		.detail = LANES_CALL(raybox_paint_wall, rom, column, registers, buffer),
		.left = registers->value[RAYBOX_FLOOR],
		.right = registers->value[RAYBOX_SKY],
	};

	line = scanline_expand(line, buffer);
	if (debug && y < RAYBOX_OVERLAY_LINES)
		raybox_paint_overlay(&registers->pov, y, buffer);
	return line;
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
	return raybox_column_change(&a->columns[y], &b->columns[y]).to > 0;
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

static void frame_paint(const void *new_frame, const void *old_frame, struct span lines,
			struct rows rows)
{
	const struct raybox_frame *before = old_frame, *frame = new_frame;
	int restyled = lines_restyled(before, frame);
	bool has_overlay = frame->debug || restyled == RAYBOX_OVERLAY_LINES;
	int overlay_end = int_min(has_overlay ? RAYBOX_OVERLAY_LINES : 0, lines.to);

	/* Only the lines under the debug overlay need a stop in a line buffer. */
	for (; lines.from < overlay_end; lines.from++, rows.first += rows.pitch) {
		struct line_buffer buffer;
		struct scanline line =
			raybox_paint_line(frame->rom, &frame->columns[lines.from],
					  &frame->registers, frame->debug, lines.from, &buffer);

		LANES_CALL(rows_store, rows, 1, &line, line.detail);
	}
	LANES_CALL(raybox_paint_rows, rows, lines, frame,
		   restyled < VGA_HEIGHT ? before->columns : NULL);
}

const struct frame_type raybox_frame_type = {
	.size = sizeof(struct raybox_frame),
	.sideways = true,
	.paint = frame_paint,
	.change = frame_change,
};
