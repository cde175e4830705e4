/* For the painter: the inner loops that move rows of colours. */
#pragma once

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
};

void palette_init(struct palette *palette, enum pixel_format format);

/* Writes pixels `span` of a line to `count` rows, in ascending order. `row` is the first's start.
 */
typedef void rows_store(void *row, size_t pitch, int count, const struct scanline *line,
			struct span span, const struct palette *palette);
LANES_DECLARE(rows_store, rows_store);

enum {
	TRANSPOSE_LINES = 16
};

/* Copies 16 lines' pixels `span`, which is aligned to LANES_MAX, to columns[x][y .. y + 15]. */
typedef void rows_transpose(const uint8_t *const lines[TRANSPOSE_LINES], struct span span, int y,
			    uint8_t (*columns)[VGA_HEIGHT]);
LANES_DECLARE(rows_transpose, rows_transpose);

/* Up to 16 pixels of a scaled row, all picked from one window of 16 in the source row. */
struct stretch_step {
	uint16_t from, to;
	uint8_t pick[16];
};

/* Each step may write all 16 pixels; the next covers any excess. */
typedef void rows_stretch(const uint8_t *from, uint8_t *to, const struct stretch_step *steps,
			  int count);
LANES_DECLARE(rows_stretch, rows_stretch);
