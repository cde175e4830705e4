/* For *_lanes.c: colours into pixels of a format that is known when compiling. */
#pragma once

#include "chips/lanes_vector.h"
#include "chips/pixels.h"

/* A constant format gives each its own loops. */
#define FOR_FORMAT(format, function, ...)                                                          \
	((format) == PIXEL_XRGB8888   ? function(PIXEL_XRGB8888, __VA_ARGS__)                      \
	 : (format) == PIXEL_COLOUR   ? function(PIXEL_COLOUR, __VA_ARGS__)                        \
	 : (format) == PIXEL_XRGB4444 ? function(PIXEL_XRGB4444, __VA_ARGS__)                      \
	 : (format) == PIXEL_RGB565   ? function(PIXEL_RGB565, __VA_ARGS__)                        \
				      : function(PIXEL_XBGR8888, __VA_ARGS__))

/* A row being written, with the palette in the form that registers hold. */
struct pen {
	enum pixel_format format;
	uint8_t *row;
	const uint32_t *pixel;
	bytes reds, greens, blues, levels;
};

LANES_INLINE uint8_t *pen_at(const struct pen *pen, int x)
{
	return pen->row + (size_t)x * pixel_format_bytes(pen->format);
}

LANES_INLINE void pen_put_one(const struct pen *pen, int x, uint32_t pixel)
{
	memcpy(pen_at(pen, x), &pixel, pixel_format_bytes(pen->format));
}

LANES_INLINE struct pen pen_start(enum pixel_format format, void *row,
				  const struct palette *palette)
{
	struct pen pen = {.format = format, .row = row, .pixel = palette->pixel};

#if LANES > 1
	pen.levels = bytes_load(palette->level);
	pen.reds = table16_load(
		palette->by_green_red[format == PIXEL_XRGB8888 ? 2
							       : pixel_format_bytes(format) == 2]);
	pen.greens = table16_load(palette->by_green_red[1]);
	pen.blues = table16_load(palette->by_blue_green[format == PIXEL_XBGR8888 ? 2 : 0]);
#endif
	return pen;
}

#if LANES > 1
/* Volatile keeps the compiler from swapping stores, which write-combined memory wants in order. */
LANES_INLINE void store_in_order(uint8_t *to, bytes value)
{
	typedef int8_t unaligned __attribute__((vector_size(LANES), aligned(1), may_alias));

	*(volatile unaligned *)to = value;
}

LANES_INLINE void store_zipped(uint8_t *to, bytes even, bytes odd)
{
	bytes zipped[2];

	bytes_zip(even, odd, zipped);
	store_in_order(to, zipped[0]);
	store_in_order(to + LANES, zipped[1]);
}

#if LANES == 64
#define SPREAD_1(pixel) (pixel), (pixel), (pixel), (pixel)
#define SPREAD_GROUP(g, first)                                                                     \
	SPREAD_1((first) + 4 * (g)), SPREAD_1((first) + 4 * (g) + 1),                              \
		SPREAD_1((first) + 4 * (g) + 2), SPREAD_1((first) + 4 * (g) + 3)
#define SPREAD(colours, first)                                                                     \
	__builtin_shufflevector(colours, colours, EACH_GROUP(SPREAD_GROUP, first))

/*
 * Where one shuffle reaches 64 bytes, this takes 8 of them to the zips' 12: copy each colour to the
 * four bytes of its pixel, keep a different channel's bits in each, and look up their level.
 */
LANES_INLINE void store_spread(const struct pen *pen, uint8_t *to, bytes colours)
{
	bytes channels =
		(bytes)((words){0} + (pen->format == PIXEL_XBGR8888 ? 0x300c03 : 0x030c30));
	bytes spread[] = {SPREAD(colours, 0), SPREAD(colours, 16), SPREAD(colours, 32),
			  SPREAD(colours, 48)};

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		store_in_order(to + i * LANES, table64_look_up(&pen->levels, spread[i] & channels));
}
#endif

/* Writes LANES pixels. It is a colours_sink whose context is a pen. */
LANES_INLINE void pen_put(const void *context, int x, bytes colours)
{
	const struct pen *pen = context;
	bool red_first = pen->format == PIXEL_XBGR8888;
	uint8_t *to = pen_at(pen, x);
	bytes outer[2], inner[2];

	if (pen->format == PIXEL_COLOUR) {
		store_in_order(to, colours);
		return;
	}
#if LANES == 64
	if (pixel_format_bytes(pen->format) == 4) {
		store_spread(pen, to, colours);
		return;
	}
#endif
	colours = pixel_format_bytes(pen->format) == 2 ? bytes_deal_for_one_zip(colours)
						       : bytes_deal_for_two_zips(colours);

	bytes red = table16_look_up(pen->reds, colours);
	bytes blue = table16_look_up(pen->blues, (bytes)((halves)colours >> 2) & 15);
	if (pixel_format_bytes(pen->format) == 2) {
		store_zipped(to, blue, red);
		return;
	}
	bytes_zip(red_first ? red : blue, red_first ? blue : red, outer);
	bytes_zip(table16_look_up(pen->greens, colours), (bytes){0}, inner);
	store_zipped(to, outer[0], inner[0]);
	store_zipped(to + 2 * (size_t)LANES, outer[1], inner[1]);
}
#else
LANES_INLINE void pen_put(const void *context, int x, bytes colour)
{
	const struct pen *pen = context;

	pen_put_one(pen, x, pen->format == PIXEL_COLOUR ? (uint32_t)colour : pen->pixel[colour]);
}
#endif

/* What fills and copies move at a time: without vectors, a word. */
enum {
	BLOCK = LANES > 1 ? LANES : 4
};
typedef uint32_t block __attribute__((vector_size(BLOCK), aligned(1), may_alias));

/* Copies what the pen wrote. memcpy() won't do, as it may go in any order. */
LANES_INLINE void pen_copy_to(const struct pen *pen, struct span span, uint8_t *row)
{
	size_t size = pixel_format_bytes(pen->format);
	size_t at = (size_t)span.from * size, end = (size_t)span.to * size;

	for (; at + 4 * (size_t)BLOCK <= end; at += 4 * (size_t)BLOCK)
#pragma GCC unroll 4
		for (size_t i = 0; i < 4; i++)
			((volatile block *)(row + at))[i] = ((const block *)(pen->row + at))[i];
	for (; at < end; at += size)
		memcpy(row + at, pen->row + at, size);
}

/* `whole_vectors` promises that the span's length is a multiple of LANES. */
LANES_INLINE void pen_fill(const struct pen *pen, struct span span, uint8_t colour,
			   bool whole_vectors)
{

	size_t size = pixel_format_bytes(pen->format);
	uint32_t pixel = pen->pixel[colour];
	block repeated = (block){0} + pixel * (size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1);
	int x = span.from;

	for (; x + BLOCK <= span.to; x += BLOCK)
#pragma GCC unroll 4
		for (size_t i = 0; i < size; i++)
			((volatile block *)pen_at(pen, x))[i] = repeated;
	for (; (LANES == 1 || !whole_vectors) && x < span.to; x++)
		pen_put_one(pen, x, pixel);
}
