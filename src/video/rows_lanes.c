#include "base/util.h"
#include "chips/raybox/paint_vector.h"
#include "video/rows_vector.h"

/* A constant format gives each its own loops. */
#define FOR_FORMAT(format, function, ...)                                                          \
	((format) == PIXEL_XRGB8888 ? function(PIXEL_XRGB8888, __VA_ARGS__)                        \
	 : (format) == PIXEL_COLOUR ? function(PIXEL_COLOUR, __VA_ARGS__)                          \
	 : (format) == PIXEL_RGB565 ? function(PIXEL_RGB565, __VA_ARGS__)                          \
				    : function(PIXEL_XBGR8888, __VA_ARGS__))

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

void LANES_NAME(rows_store)(void *row, size_t pitch, int count, const struct scanline *line,
			    struct span span, const struct palette *palette)
{
	FOR_FORMAT(palette->format, store_as, row, pitch, count, *line, span, palette);
}

LANES_INLINE void paint_raybox_as(enum pixel_format format, void *row, size_t pitch,
				  struct span lines, const struct raybox_frame *frame,
				  const struct raybox_column *before, const struct palette *palette)
{
	struct pen pen = pen_start(format, row, palette);
	const struct raybox_registers registers = frame->registers;

	for (int y = lines.from; y < lines.to; y++, pen.row += pitch) {
		const struct raybox_column *column = &frame->columns[y];
		struct span wall = raybox_wall_vectors(column), change = {0, VGA_WIDTH};

		if (before)
			change = span_widened(raybox_column_change(&before[y], column), LANES);
		if (change.to == 0)
			continue;
		pen_fill(&pen, (struct span){change.from, wall.from}, registers.value[RAYBOX_FLOOR],
			 true);
		raybox_paint_wall_to(pen_put, &pen, *column, &registers);
		pen_fill(&pen, (struct span){wall.to, change.to}, registers.value[RAYBOX_SKY],
			 true);
	}
}

void LANES_NAME(rows_paint_raybox)(void *row, size_t pitch, struct span lines,
				   const struct raybox_frame *frame,
				   const struct raybox_column *before,
				   const struct palette *palette)
{
	FOR_FORMAT(palette->format, paint_raybox_as, row, pitch, lines, frame, before, palette);
}
