#include "base/util.h"
#include "chips/lanes_vector.h"
#include "video/rows.h"

LANES_INLINE void store_pixel(uint8_t *row, int x, uint32_t pixel, size_t size)
{
	memcpy(row + (size_t)x * size, &pixel, size);
}

/* The bulk of a fill goes a vector at a time, or without vectors in a run of eight words. */
typedef uint32_t fill_block
	__attribute__((vector_size(LANES > 1 ? LANES : 32), aligned(1), may_alias));

LANES_INLINE void fill(uint8_t *row, struct span span, uint32_t pixel, size_t size)
{
	uint32_t word = pixel * (size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1);
	int block = (int)(sizeof(fill_block) / size), x = span.from;

	for (; x + block <= span.to; x += block)
		*(fill_block *)(row + (size_t)x * size) = (fill_block){0} + word;
	for (; x < span.to; x++)
		store_pixel(row, x, pixel, size);
}

#if LANES > 1
LANES_INLINE void store_zipped(uint8_t *to, bytes even, bytes odd)
{
	bytes zipped[2];

	bytes_zip(even, odd, zipped);
	bytes_store(to, zipped[0]);
	/* Keeps the compiler from swapping the stores, which write-combined memory wants in order.
	 */
	__asm__ volatile("" ::: "memory");
	bytes_store(to + LANES, zipped[1]);
	__asm__ volatile("" ::: "memory");
}

/* Returns the x at which less than a vector is left. */
LANES_INLINE int convert_vectors(uint8_t *row, const uint8_t *colours, struct span span,
				 const struct palette *palette, enum pixel_format format)
{
	size_t size = pixel_format_bytes(format);
	int red_byte = format == PIXEL_XRGB8888 ? 2 : format == PIXEL_RGB565 ? 1 : 0;
	int blue_byte = format == PIXEL_XBGR8888 ? 2 : 0, x = span.from;
	bytes reds = table16_load(palette->by_green_red[red_byte]);
	bytes greens = table16_load(palette->by_green_red[1]);
	bytes blues = table16_load(palette->by_blue_green[blue_byte]);

	for (; x + LANES <= span.to; x += LANES) {
		uint8_t *to = row + (size_t)x * size;
		bytes colour = bytes_load(colours + x), pairs[2][2];

		if (size == 1) {
			bytes_store(to, colour);
			continue;
		}
		colour = size == 2 ? bytes_deal_for_one_zip(colour)
				   : bytes_deal_for_two_zips(colour);

		bytes red = table16_look_up(reds, colour);
		bytes blue = table16_look_up(blues, (bytes)((halves)colour >> 2) & 15);
		if (size == 2) {
			store_zipped(to, blue, red);
			continue;
		}
		bytes_zip(red_byte ? blue : red, red_byte ? red : blue, pairs[0]);
		bytes_zip(table16_look_up(greens, colour), (bytes){0}, pairs[1]);
		store_zipped(to, pairs[0][0], pairs[1][0]);
		store_zipped(to + 2 * (size_t)LANES, pairs[0][1], pairs[1][1]);
	}
	return x;
}
#endif

LANES_INLINE void convert(uint8_t *restrict row, const uint8_t *restrict colours, struct span span,
			  const struct palette *restrict palette, enum pixel_format format)
{
#if LANES > 1
	span.from = convert_vectors(row, colours, span, palette, format);
#else
#pragma GCC unroll 4
#endif
	for (int x = span.from; x < span.to; x++)
		store_pixel(row, x, palette->pixel[colours[x]], pixel_format_bytes(format));
}

LANES_INLINE void store_as(enum pixel_format format, uint8_t *row, size_t pitch, int count,
			   struct scanline line, struct span span, const struct palette *palette)
{
	size_t size = pixel_format_bytes(format);
	struct span detail = {int_clamp(line.detail.from, span.from, span.to),
			      int_clamp(line.detail.to, span.from, span.to)};
	uint32_t left = palette->pixel[line.left], right = palette->pixel[line.right];

	for (; count > 0; count--, row += pitch) {
		fill(row, (struct span){span.from, detail.from}, left, size);
		convert(row, line.colours, detail, palette, format);
		fill(row, (struct span){detail.to, span.to}, right, size);
	}
}

void LANES_NAME(rows_store)(void *row, size_t pitch, int count, const struct scanline *line,
			    struct span span, const struct palette *palette)
{
	/* A constant format gives each its own loops. */
	switch (palette->format) {
	case PIXEL_COLOUR:
		store_as(PIXEL_COLOUR, row, pitch, count, *line, span, palette);
		break;
	case PIXEL_RGB565:
		store_as(PIXEL_RGB565, row, pitch, count, *line, span, palette);
		break;
	case PIXEL_XRGB8888:
		store_as(PIXEL_XRGB8888, row, pitch, count, *line, span, palette);
		break;
	case PIXEL_XBGR8888:
		store_as(PIXEL_XBGR8888, row, pitch, count, *line, span, palette);
		break;
	}
}

/*
 * Zipping row i with row i + 8 into rows 2i and 2i + 1 turns the eight bits of a byte's address,
 * four of row and four of column, left by one. Four rounds swap the two.
 */
void LANES_NAME(rows_transpose)(const uint8_t *const lines[TRANSPOSE_LINES], struct span span,
				int y, uint8_t (*restrict columns)[VGA_HEIGHT])
{
	for (int x = span.from; x < span.to; x += LANES) {
		bytes tile[2][TRANSPOSE_LINES];

		for (int i = 0; i < TRANSPOSE_LINES; i++)
			tile[0][i] = bytes_load(lines[i] + x);
#if LANES > 1
#pragma GCC unroll 4
		for (size_t round = 0; round < 4; round++)
			for (size_t i = 0; i < 8; i++)
				bytes_zip(tile[round % 2][i], tile[round % 2][i + 8],
					  &tile[1 - round % 2][2 * i]);
		for (size_t g = 0; g < GROUPS; g++)
			for (size_t i = 0; i < TRANSPOSE_LINES; i++)
				memcpy(&columns[x + 16 * g + i][y], (uint8_t *)&tile[0][i] + 16 * g,
				       16);
#else
		for (int i = 0; i < TRANSPOSE_LINES; i++)
			bytes_store(&columns[x][y + i], tile[0][i]);
#endif
	}
}

void LANES_NAME(rows_stretch)(const uint8_t *restrict from, uint8_t *restrict to,
			      const struct stretch_step *steps, int count)
{
	for (const struct stretch_step *step = steps; step < steps + count; step++) {
#if LANES > 1
		group window, pick;

		memcpy(&window, from + step->from, sizeof(window));
		memcpy(&pick, step->pick, sizeof(pick));
		window = group_look_up(window, pick);
		memcpy(to + step->to, &window, sizeof(window));
#else
		for (size_t i = 0; i < sizeof(step->pick); i++)
			to[step->to + i] = from[step->from + step->pick[i]];
#endif
	}
}
