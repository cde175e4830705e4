#include "chips/nyancat_paint.h"

/* Each cell is written eight wide, and the next covers any excess. */
static void paint_cells(const struct nyancat_frame *frame, const uint8_t *cells,
			struct line_buffer *buffer)
{
	uint8_t *at = buffer->colours + nyancat_left(frame->scale);
	int scale = frame->scale;

	for (int column = 0; column < NYANCAT_CELLS; column++, at += scale)
		memset(at, frame->colours[cells[column]], 8);
	*at = 0;
}

struct scanline nyancat_paint_line(const struct nyancat_frame *frame, int y,
				   struct line_buffer *buffer)
{
	int row = nyancat_row(frame->scale, y), left = nyancat_left(frame->scale);
	int tear_x = frame->tear - y * VGA_WIDTH;
	struct scanline line = {.colours = buffer->colours};

	if (row < 0)
		return line;
	line.detail = (struct span){left, left + NYANCAT_CELLS * frame->scale};
	paint_cells(frame, frame->images[tear_x <= 0].index[row], buffer);
	if (tear_x > 0 && tear_x < line.detail.to) {
		struct line_buffer later;
		size_t from = (size_t)(tear_x > left ? tear_x : left);

		paint_cells(frame, frame->images[1].index[row], &later);
		memcpy(buffer->colours + from, later.colours + from, (size_t)line.detail.to - from);
	}
	/* Whole vectors are quicker to pass on than exact edges. */
	scanline_spell_out(line, buffer);
	line.detail = span_widened(line.detail, lanes_width);
	return line;
}

int nyancat_lines_alike(const struct nyancat_frame *frame, int y)
{
	int row = nyancat_row(frame->scale, y), tear_y = frame->tear / VGA_WIDTH;
	int end = nyancat_top(frame->scale) + (row + 1) * frame->scale;

	if (row < 0 || y == tear_y)
		return 1;
	return (y < tear_y && tear_y < end ? tear_y : end) - y;
}

struct span nyancat_line_change(const struct nyancat_frame *before,
				const struct nyancat_frame *after, int y)
{
	int row = nyancat_row(after->scale, y), left = nyancat_left(after->scale);

	if (before->scale != after->scale || y == before->tear / VGA_WIDTH ||
	    y == after->tear / VGA_WIDTH ||
	    memcmp(before->colours, after->colours, sizeof(after->colours)) != 0)
		return (struct span){0, VGA_WIDTH};
	if (row < 0)
		return (struct span){0, 0};

	const uint8_t *old = before->images[y * VGA_WIDTH > before->tear].index[row];
	const uint8_t *new = after->images[y * VGA_WIDTH > after->tear].index[row];
	int from = 0, to = NYANCAT_CELLS;

	while (from < to && memcmp(old + from, new + from, 4) == 0)
		from += 4;
	while (from < to && memcmp(old + to - 4, new + to - 4, 4) == 0)
		to -= 4;
	return (struct span){left + from * after->scale, left + to * after->scale};
}
