#include "chips/pixels_vector.h"

/* A row's ends are written as this many bytes at any address, overlapping the aligned middle. */
enum {
	END = 16
};

/*
 * Writes a row of at least END bytes, in order, taking them from `from` if it `moves`, and else
 * repeating the chunk that is there.
 */
LANES_INLINE void write_row(uint8_t *to, size_t size, const uint8_t *from, bool moves)
{
	uint8_t *last = to + size - END;
	const uint8_t *from_last = moves ? from + size - END : from;
	size_t head = -(uintptr_t)to % END;

	memcpy(to, from, END);
	to += head;
	from += moves ? head : 0;
#pragma GCC unroll 4
	for (size_t left = (size - head) / sizeof(chunk); left > 0;
	     left--, to += sizeof(chunk), from += moves ? sizeof(chunk) : 0)
		chunk_copy(to, from);
	for (; to < last; to += END, from += moves ? END : 0)
		memcpy(to, from, END);
	memcpy(last, from_last, END);
}

void LANES_NAME(rows_fill)(const struct rows *rows, uint8_t colour)
{
	size_t size = (size_t)rows->width * rows->palette->pixel_bytes;
	const chunk repeated = chunk_of(rows->palette->word[colour]);
	uint8_t *to = rows->first;

	for (int left = rows->height; left > 0; left--, to += rows->pitch)
		if (size < END)
			memcpy(to, &(chunk[]){repeated}, size);
		else
			write_row(to, size, (const uint8_t *)&repeated, false);
}

void LANES_NAME(rows_store)(const struct rows *rows, const uint8_t *colours)
{
	if (rows->palette->format == PIXEL_COLOUR)
		LANES_NAME(rows_copy)(rows, colours);
	else
		store_rows(rows, colours, 1);
}

void LANES_NAME(rows_copy)(const struct rows *rows, const uint8_t *pixels)
{
	size_t size = (size_t)rows->width * rows->palette->pixel_bytes;
	uint8_t *to = rows->first;

	/* Without vectors the C library does better, as it can move eight registers at a time. */
	for (int left = rows->height; left > 0; left--, to += rows->pitch)
		if (LANES == 1 || size < END || (uintptr_t)to % END != (uintptr_t)pixels % END)
			memcpy(to, pixels, size);
		else
			write_row(to, size, pixels, true);
}
