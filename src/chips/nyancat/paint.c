#include "chips/nyancat/paint.h"

#include "base/util.h"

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

/* Lines from some y on, which are alike within each of two frames. */
struct band {
	int lines;
	struct span change; /* covers the pixels that differ between the two */
};

static struct band band_at(const void *before, const void *after, int y)
{
	if (!before)
		return (struct band){lines_alike(after, y), {0, VGA_WIDTH}};
	return (struct band){int_min(lines_alike(before, y), lines_alike(after, y)),
			     line_change(before, after, y)};
}

static struct rect frame_change(const void *before, const void *after)
{
	struct span x = {VGA_WIDTH, 0}, lines = {VGA_HEIGHT, 0};
	struct band band;

	for (int y = 0; y < VGA_HEIGHT; y += band.lines) {
		band = band_at(before, after, y);
		if (band.change.from < band.change.to) {
			x = (struct span){int_min(x.from, band.change.from),
					  int_max(x.to, band.change.to)};
			lines = (struct span){int_min(lines.from, y), y + band.lines};
		}
	}
	return (struct rect){x.from, lines.from, x.to - x.from, lines.to - lines.from};
}

static void frame_paint(const void *frame, const void *before, struct span lines, struct rows rows)
{
	while (lines.from < lines.to) {
		struct band band = band_at(before, frame, lines.from);

		band.lines = int_min(band.lines, lines.to - lines.from);
		if (band.change.from < band.change.to) {
			struct line_buffer buffer;
			struct scanline line = nyancat_paint_line(frame, lines.from, &buffer);

			LANES_CALL(rows_store, rows, band.lines, &line,
				   span_widened(band.change, lanes_width));
		}
		lines.from += band.lines;
		rows.first += rows.pitch * (size_t)band.lines;
	}
}

const struct frame_type nyancat_frame_type = {
	.size = sizeof(struct nyancat_frame),
	.paint = frame_paint,
	.change = frame_change,
	.lines_alike = lines_alike,
};
