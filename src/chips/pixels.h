/*
 * Pixels in the formats that screens take, and the inner loops that write them.
 *
 * A screen's memory is write-combined: slow to read, and slow to write in any way but in order.
 * What cannot be made in order, or is wanted twice, is composed in cached memory and copied out.
 */
#pragma once

#include <stddef.h>
#include <string.h>

#include "chips/lanes.h"
#include "chips/vga.h"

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
	uint32_t pixel[VGA_COLOURS];
	uint32_t word[VGA_COLOURS]; /* the same, repeated to fill 32 bits */
	_Alignas(LANES_MAX) uint32_t chunk[VGA_COLOURS][16]; /* and to fill 64 bytes */
	/*
	 * No byte of a pixel depends on both red and blue, so each is also a table of 16, which is
	 * what a vector can look up: by green and red, or by blue and green.
	 */
	uint8_t by_green_red[4][16], by_blue_green[4][16];
	uint8_t level[VGA_COLOURS]; /* of a colour that has only one channel */
	enum pixel_format format;
	size_t pixel_bytes;
};

const struct palette *palette_of(enum pixel_format format);

/* A rectangle of pixels, to be written in order. It is not empty. */
struct rows {
	uint8_t *first;
	size_t pitch; /* bytes from one row to the next */
	int width, height;
	const struct palette *palette;
	/*
	 * NULL, or a zero for each row. Then a painter may leave out a row that repeats an earlier
	 * one, and note here how far above that is.
	 */
	uint16_t *repeats;
};

/* Bytes of black on either side of rows, to be written in order with each of them. */
struct bars {
	size_t left, right;
	const uint8_t *drafted; /* a draft that has them on either side already, or NULL */
};

struct line_buffer {
	_Alignas(LANES_MAX) uint8_t colours[VGA_WIDTH];
};

/* One row of plain colours. */
static inline struct rows rows_of_colours(uint8_t *colours, int width)
{
	return (struct rows){colours, 0, width, 1, palette_of(PIXEL_COLOUR), NULL};
}

/* The part of `rows` that `part` covers, counted from their corner. */
static inline struct rows rows_part(struct rows rows, struct rect part)
{
	rows.first += (size_t)part.y * rows.pitch + (size_t)part.x * rows.palette->pixel_bytes;
	rows.repeats = rows.repeats ? rows.repeats + part.y : NULL;
	rows.width = part.width;
	rows.height = part.height;
	return rows;
}

typedef void rows_fill(const struct rows *rows, uint8_t colour);
LANES_DECLARE(rows_fill, rows_fill);

/* Blackens one bar of one row. */
typedef void bar_fill(uint8_t *to, size_t size, const struct palette *palette);
LANES_DECLARE(bar_fill, bar_fill);

/* Makes each row show the same colours. */
typedef void rows_store(const struct rows *rows, const uint8_t *colours);
LANES_DECLARE(rows_store, rows_store);

/* Copies `size` bytes to each of `count` rows. */
typedef void rows_copy(uint8_t *first, size_t pitch, int count, const uint8_t *pixels, size_t size);
LANES_DECLARE(rows_copy, rows_copy);

/* Room to compose the widest row in, aligned as these rows are, which is the quickest to copy. */
static inline uint8_t *rows_draft(const struct rows *rows)
{
	extern uint8_t rows_draft_room[];

	return rows_draft_room + (uintptr_t)rows->first % LANES_MAX;
}
