#include "chips/nyancat/paint.h"

#include <string.h>

#include "base/util.h"

/* Paints one line, from the pixel `start` on, to each of the rows. */
static void paint_line(const struct nyancat_frame *frame, struct point start,
		       const struct rows *rows)
{
	int row = nyancat_row(frame->scale, start.y), tear_x = frame->tear - start.y * VGA_WIDTH;
	struct line_buffer line;

	if (row < 0) {
		LANES_CALL(rows_fill, rows, 0);
		return;
	}
	LANES_CALL(nyancat_paint_cells, frame, frame->images[tear_x <= 0]->index[row], &line);
	if (tear_x > 0 && tear_x < VGA_WIDTH) {
		struct line_buffer later;

		LANES_CALL(nyancat_paint_cells, frame, frame->images[1]->index[row], &later);
		memcpy(line.colours + tear_x, later.colours + tear_x, (size_t)(VGA_WIDTH - tear_x));
	}
	LANES_CALL(rows_store, rows, line.colours + start.x);
}

static int lines_alike(const void *its_frame, int y)
{
	const struct nyancat_frame *frame = its_frame;
	int row = nyancat_row(frame->scale, y), tear_y = frame->tear / VGA_WIDTH;
	int end = nyancat_top(frame->scale) + (row + 1) * frame->scale;

	if (row < 0 || y == tear_y)
		return 1;
	return (y < tear_y && tear_y < end ? tear_y : end) - y;
}

/* Eight cells, each zero if it is the same in both rows. */
static uint64_t cells_xor(const uint8_t *old, const uint8_t *new, int first)
{
	uint64_t a, b;

	memcpy(&a, old + first, sizeof(a));
	memcpy(&b, new + first, sizeof(b));
	return a ^ b;
}

static struct span cells_changed(const uint8_t *old, const uint8_t *new)
{
	int first = 0, last = NYANCAT_CELLS - 8;

	if (old == new)
		return (struct span){0, 0};
	while (!cells_xor(old, new, first))
		if ((first += 8) > last)
			return (struct span){0, 0};
	while (!cells_xor(old, new, last))
		last -= 8;
	return (struct span){first + __builtin_ctzll(cells_xor(old, new, first)) / 8,
			     last + 8 - __builtin_clzll(cells_xor(old, new, last)) / 8};
}

/* Covers the pixels of line y that differ, between two frames of one scale and palette. */
static struct span line_change(const struct nyancat_frame *before,
			       const struct nyancat_frame *after, int y)
{
	int row = nyancat_row(after->scale, y), left = nyancat_left(after->scale);

	if (y == before->tear / VGA_WIDTH || y == after->tear / VGA_WIDTH)
		return (struct span){0, VGA_WIDTH};
	if (row < 0)
		return (struct span){0, 0};

	const uint8_t *old = before->images[y * VGA_WIDTH > before->tear]->index[row];
	const uint8_t *new = after->images[y * VGA_WIDTH > after->tear]->index[row];
	struct span cells = cells_changed(old, new);

	return (struct span){left + cells.from * after->scale, left + cells.to * after->scale};
}

/* Returns `before` if it differs from `after` only in its images, and else NULL. */
static const struct nyancat_frame *if_comparable(const struct nyancat_frame *before,
						 const struct nyancat_frame *after)
{
	return before && before->scale == after->scale &&
			       memcmp(before->colours, after->colours, sizeof(after->colours)) == 0
		       ? before
		       : NULL;
}

/* The lines from y on that are alike within each frame, as wide as the two differ there. */
static struct rect band_at(const struct nyancat_frame *before, const struct nyancat_frame *after,
			   int y)
{
	if (!before)
		return (struct rect){0, y, VGA_WIDTH, lines_alike(after, y)};

	struct span x = line_change(before, after, y);
	return (struct rect){x.from, y, x.to - x.from,
			     int_min(lines_alike(before, y), lines_alike(after, y))};
}

static struct rect frame_change(const void *before, const void *after)
{
	struct span x = {VGA_WIDTH, 0}, lines = {VGA_HEIGHT, 0};
	struct rect band;

	before = if_comparable(before, after);
	for (int y = 0; y < VGA_HEIGHT; y += band.height) {
		band = band_at(before, after, y);
		if (band.width > 0) {
			x = (struct span){int_min(x.from, band.x),
					  int_max(x.to, band.x + band.width)};
			lines = (struct span){int_min(lines.from, y), y + band.height};
		}
	}
	return (struct rect){x.from, lines.from, x.to - x.from, lines.to - lines.from};
}

static void frame_paint(const void *frame, const void *before, struct point corner,
			struct rows rows)
{
	struct rect whole = {corner.x, corner.y, rows.width, rows.height}, band;

	before = if_comparable(before, frame);
	for (int y = whole.y; y < whole.y + whole.height; y += band.height) {
		band = band_at(before, frame, y);

		/* Whole vectors are quicker to write than exact edges. */
		struct span x =
			span_widened((struct span){band.x, band.x + band.width}, lanes_width);
		struct rect part = rect_intersection(
			whole, (struct rect){x.from, y, x.to - x.from, band.height});
		if (band.width > 0 && !rect_is_empty(part)) {
			struct rows to =
				rows_part(rows, (struct rect){part.x - corner.x, y - corner.y,
							      part.width, part.height});

			paint_line(frame, (struct point){part.x, y}, &to);
		}
	}
}

const struct frame_type nyancat_frame_type = {
	.size = sizeof(struct nyancat_frame),
	.paint = frame_paint,
	.change = frame_change,
	.lines_alike = lines_alike,
};
