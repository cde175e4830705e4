/* Rows of pixels in the formats that screens take, and the inner loop that writes colours to them.
 */
#pragma once

#include <stddef.h>

#include "chips/scanline.h"

enum pixel_format {
	PIXEL_COLOUR, /* a byte holding the six-bit colour */
	PIXEL_RGB565,
	PIXEL_XRGB8888,
	PIXEL_XBGR8888,
	PIXEL_XRGB4444, /* exact, unlike RGB565: level n is 5 * n */
	PIXEL_FORMATS,
};

enum {
	SURFACE_SIDE_MAX = 8192
};

static inline size_t pixel_format_bytes(enum pixel_format format)
{
	return format == PIXEL_COLOUR                               ? 1
	       : format == PIXEL_RGB565 || format == PIXEL_XRGB4444 ? 2
								    : 4;
}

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

/* Where lines are painted to. */
struct rows {
	uint8_t *first;
	size_t pitch; /* bytes from one row to the next */
	const struct palette *palette;
};

/* Writes pixels `span` of a line to `count` rows, in ascending order. */
typedef void rows_store(struct rows rows, int count, const struct scanline *line, struct span span);
LANES_DECLARE(rows_store, rows_store);
