/* For the painter: the inner loops that move rows of colours. */
#pragma once

#include "chips/raybox/frame.h"
#include "chips/scanline.h"
#include "video/surface.h"

struct palette {
	enum pixel_format format;
	uint32_t pixel[VGA_COLOURS];
	/*
	 * The same for vectors. No byte of a pixel depends on both red and blue, so each is a table
	 * of 16: by green and red, or by blue and green.
	 */
	uint8_t by_green_red[4][16], by_blue_green[4][16];
	uint8_t level[VGA_COLOURS]; /* of a colour that has only one channel */
};

const struct palette *palette_of(enum pixel_format format);

/*
 * Writes pixels `span` of a line to `count` rows, in ascending
 * order. `row` is the first's start.
 */
typedef void rows_store(void *row, size_t pitch, int count, const struct scanline *line,
			struct span span, const struct palette *palette);
LANES_DECLARE(rows_store, rows_store);

/*
 * Paints a frame's `lines`, without the overlay; `row` is the first's start. With `before`, the
 * columns that the rows hold now, it writes only what differs.
 */
typedef void rows_paint_raybox(void *row, size_t pitch, struct span lines,
			       const struct raybox_frame *frame, const struct raybox_column *before,
			       const struct palette *palette);
LANES_DECLARE(rows_paint_raybox, rows_paint_raybox);
