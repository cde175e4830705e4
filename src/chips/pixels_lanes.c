#include "base/util.h"
#include "chips/pixels_vector.h"

LANES_INLINE void store_line(const struct pen *pen, struct scanline line, struct span span)
{
	int detail_start = int_clamp(line.detail.from, span.from, span.to), x = detail_start;
	int detail_end = int_clamp(line.detail.to, span.from, span.to);

	pen_fill(pen, (struct span){span.from, x}, line.left, false);
	for (; LANES > 1 && x + LANES <= detail_end; x += LANES)
		pen_put(pen, x, bytes_load(line.colours + x));
	/* Colours go to ordinary memory, where the order of stores is free. */
	if (pen->format == PIXEL_COLOUR && x < detail_end) {
		if (LANES > 1 && x > detail_start)
			pen_put(pen, detail_end - LANES,
				bytes_load(line.colours + detail_end - LANES));
		else
			memcpy(pen_at(pen, x), line.colours + x, (size_t)(detail_end - x));
		x = detail_end;
	}
#pragma GCC unroll 4
	for (; x < detail_end; x++)
		pen_put_one(pen, x, pen->pixel[line.colours[x]]);
	pen_fill(pen, (struct span){detail_end, span.to}, line.right, false);
}

LANES_INLINE void store_as(enum pixel_format format, uint8_t *row, size_t pitch, int count,
			   struct scanline line, struct span span, const struct palette *palette)
{
	static _Alignas(LANES_MAX) uint8_t converted[4 * SURFACE_SIDE_MAX];
	struct pen pen = pen_start(format, row, palette);

	/* Copying costs less than converting, once there are a few rows to share the extra one. */
	if (count > 3) {
		pen.row = converted;
		store_line(&pen, line, span);
		for (; count > 0; count--, row += pitch)
			pen_copy_to(&pen, span, row);
	}
	for (; count > 0; count--, pen.row += pitch)
		store_line(&pen, line, span);
}

void LANES_NAME(rows_store)(struct rows rows, int count, const struct scanline *line,
			    struct span span)
{
	FOR_FORMAT(rows.palette->format, store_as, rows.first, rows.pitch, count, *line, span,
		   rows.palette);
}
