#include "chips/nyancat/paint.h"

#include <string.h>

#include "base/util.h"

/* Writes eight pixels for each cell, of which the next cell may cover one. */
static void paint_cells(const struct nyancat_frame *frame, const uint8_t *cells,
			struct line_buffer *restrict line)
{
	size_t scale = (size_t)frame->scale;
	uint8_t *to = line->colours + nyancat_left(frame->scale);

#pragma GCC unroll 8
	for (size_t column = 0; column < NYANCAT_CELLS; column++, to += scale)
		memcpy(to, frame->colours[cells[column]], NYANCAT_SCALE);
	*to = 0;
}

static void frame_paint(const void *its_frame, struct point start, const struct rows *rows)
{
	const struct nyancat_frame *frame = its_frame;
	int row = nyancat_row(frame->scale, start.y), tear_x = frame->tear - start.y * VGA_WIDTH;
	struct line_buffer line = {0};

	if (row >= 0)
		paint_cells(frame, frame->images[tear_x <= 0]->index[row], &line);
	if (row >= 0 && tear_x > 0 && tear_x < VGA_WIDTH) {
		struct line_buffer later = {0};

		paint_cells(frame, frame->images[1]->index[row], &later);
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

/* Covers the pixels of line y that differ. */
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
	int from = 0, to = NYANCAT_CELLS;

	while (from < to && memcmp(old + from, new + from, 4) == 0)
		from += 4;
	while (from < to && memcmp(old + to - 4, new + to - 4, 4) == 0)
		to -= 4;
	return (struct span){left + from * after->scale, left + to * after->scale};
}

static struct rect frame_change(const void *old_frame, const void *new_frame, struct span lines)
{
	const struct nyancat_frame *before = old_frame, *after = new_frame;
	struct span x = {VGA_WIDTH, 0}, changed = {lines.to, lines.from};

	if (before->scale != after->scale ||
	    memcmp(before->colours, after->colours, sizeof(after->colours)) != 0)
		return (struct rect){0, lines.from, VGA_WIDTH, lines.to - lines.from};
	for (int y = lines.from, end; y < lines.to; y = end) {
		struct span change = line_change(before, after, y);

		end = int_min(y + int_min(lines_alike(before, y), lines_alike(after, y)), lines.to);
		if (change.from < change.to) {
			x = (struct span){int_min(x.from, change.from), int_max(x.to, change.to)};
			changed = (struct span){int_min(changed.from, y), end};
		}
	}
	return (struct rect){x.from, changed.from, x.to - x.from, changed.to - changed.from};
}

const struct frame_type nyancat_frame_type = {
	.size = sizeof(struct nyancat_frame),
	.paint = frame_paint,
	.change = frame_change,
	.lines_alike = lines_alike,
};
