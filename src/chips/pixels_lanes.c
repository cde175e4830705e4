#include "chips/pixels_vector.h"

/*
 * A row is filled or copied in aligned chunks. At each end are pieces of this many bytes, of which
 * the first and last may be at any address, and overlap their neighbours.
 */
#if LANES > 1
#define PIECE LANES
#else
#define PIECE 16
#endif

LANES_INLINE size_t to_next_piece(const uint8_t *at)
{
	return -(uintptr_t)at % PIECE;
}

LANES_INLINE void fill_row(uint8_t *to, size_t size, const uint32_t *piece)
{
	uint8_t *last = to + size - PIECE;
	chunk repeated = chunk_load_uniform(piece);

	if (size < PIECE) {
		memcpy(to, piece, size);
		return;
	}
	if (to_next_piece(to) > 0)
		memcpy(to, piece, PIECE);
	size -= to_next_piece(to);
	to += to_next_piece(to);
#pragma GCC unroll 4
	for (size_t left = size / CHUNK; left > 0; left--, to += CHUNK)
		chunk_store(to, repeated);
	for (; to < last; to += PIECE)
		memcpy(to, piece, PIECE);
	if (to < last + PIECE)
		memcpy(last, piece, PIECE);
}

void LANES_NAME(rows_fill)(const struct rows *rows, uint8_t colour)
{
	size_t size = (size_t)rows->width * rows->palette->pixel_bytes;
	const uint32_t *repeated = rows->palette->chunk[colour];
	uint8_t *to = rows->first;

	for (int left = rows->height; left > 0; left--, to += rows->pitch)
		fill_row(to, size, repeated);
}

void LANES_NAME(bar_fill)(uint8_t *to, size_t size, const struct palette *palette)
{
	fill_row(to, size, palette->chunk[0]);
}

#if LANES > 1
/* Both addresses are as far from a multiple of PIECE. */
LANES_INLINE void copy_row(uint8_t *to, size_t size, const uint8_t *from)
{
	size_t head = to_next_piece(to), rest = (size - head) % CHUNK;

	if (head > 0)
		memcpy(to, from, PIECE);
	to += head;
	from += head;
#pragma GCC unroll 8
	for (size_t left = (size - head) / CHUNK; left > 0; left--, to += CHUNK, from += CHUNK)
		chunk_store(to, chunk_load(from));
	for (; rest > PIECE; rest -= PIECE, to += PIECE, from += PIECE)
		memcpy(to, from, PIECE);
	if (rest > 0)
		memcpy(to + rest - PIECE, from + rest - PIECE, PIECE);
}
#endif

void LANES_NAME(rows_copy)(uint8_t *first, size_t pitch, int count, const uint8_t *pixels,
			   size_t size)
{
#if LANES > 1
	if (size >= PIECE && pitch % PIECE == 0 && to_next_piece(first) == to_next_piece(pixels))
		for (; count > 0; count--, first += pitch)
			copy_row(first, size, pixels);
#endif
	/* Without vectors the C library does best, as it can move eight registers at a time. */
	for (; count > 0; count--, first += pitch)
		memcpy(first, pixels, size);
}

void LANES_NAME(rows_store)(const struct rows *rows, const uint8_t *colours)
{
	if (rows->palette->format == PIXEL_COLOUR)
		LANES_HERE(rows_copy, rows->first, rows->pitch, rows->height, colours,
			   (size_t)rows->width);
	else
		FOR_FORMAT(rows->palette->format, store_as, *rows, colours, 1, NULL);
}
