#include "chips/nyancat/paint.h"

/* By whether the scale is the chip's own. */
static _Alignas(LANES_MAX) int8_t column_at[2][VGA_WIDTH];

__attribute__((constructor)) static void fill_columns(void)
{
	for (int x = 0; x < VGA_WIDTH; x++) {
		column_at[false][x] = (int8_t)nyancat_column(NYANCAT_SCALE_ALL_ROWS, x);
		column_at[true][x] = (int8_t)nyancat_column(NYANCAT_SCALE, x);
	}
}

static void paint_cells(const struct nyancat_frame *frame, const uint8_t *cells, struct span span,
			struct line_buffer *buffer)
{
	LANES_CALL(nyancat_paint_cells, cells, frame->colours,
		   column_at[frame->scale == NYANCAT_SCALE], span, buffer);
}

struct scanline nyancat_paint_line(const struct nyancat_frame *frame, int y,
				   struct line_buffer *buffer)
{
	int row = nyancat_row(frame->scale, y), left = nyancat_left(frame->scale);
	int tear_x = frame->tear - y * VGA_WIDTH;
	struct scanline line = {.colours = buffer->colours};

	if (row < 0)
		return line;
	line.detail =
		span_widened((struct span){left, left + NYANCAT_CELLS * frame->scale}, lanes_width);
	paint_cells(frame, frame->images[tear_x <= left].index[row], line.detail, buffer);
	if (tear_x > left && tear_x < line.detail.to) {
		struct line_buffer later;

		paint_cells(frame, frame->images[1].index[row], line.detail, &later);
		memcpy(buffer->colours + tear_x, later.colours + tear_x,
		       (size_t)(line.detail.to - tear_x));
	}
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
