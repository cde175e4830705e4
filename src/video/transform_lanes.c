#include "chips/pixels_vector.h"
#include "video/transform_rows.h"

#if LANES > 1
LANES_INLINE bytes pick_from_windows(const uint8_t *colours, const struct picks *picks, size_t x)
{
	const uint8_t *windows[GROUPS];

	for (size_t g = 0; g < GROUPS; g++)
		windows[g] = colours + picks->window[x / WINDOW + g];
	return table16_look_up(bytes_load_groups(windows), bytes_load(picks->within + x));
}
#endif

LANES_INLINE void pick_as(enum pixel_format format, uint8_t *restrict to, size_t count,
			  const uint8_t *colours, const struct picks *picks,
			  const struct palette *palette)
{
	size_t size = pixel_format_bytes(format);

#if LANES > 1
	if (picks->has_windows) {
		struct channels channels = channels_of(format, palette);

#pragma GCC unroll 2
		for (size_t x = 0; x < count; x += LANES)
			store_colours(format, to + x * size, pick_from_windows(colours, picks, x),
				      channels);
		return;
	}
#endif
	for (size_t x = 0; x < count; x += BATCH)
		store_batch(format, to + x * size, colours, 0, picks->source + x, palette);
}

void LANES_NAME(rows_pick)(const struct rows *rows, const uint8_t *colours,
			   const struct picks *picks)
{
	uint8_t *draft = rows_draft(rows);

	draft -= (uintptr_t)draft % 4;
	FOR_FORMAT(rows->palette->format, pick_as, draft, (size_t)rows->width, colours, picks,
		   rows->palette);
	LANES_NAME(rows_copy)(rows, draft);
}

#if LANES > 1
/*
 * A byte's address in a square of 16 by 16 has four bits of row and four of column. Zipping rows i,
 * i + 4, i + 8 and i + 12 into rows 4i to 4i + 3 turns those bits left by two, so doing it twice
 * swaps row and column. A wider vector does a square in each of its groups.
 */
LANES_INLINE void zip_rows(uint8_t *to, const bytes rows[STRIP_ROWS])
{
#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		bytes_store_zipped_4(to + 4 * i * LANES, rows[i], rows[i + 4], rows[i + 8],
				     rows[i + 12]);
}

LANES_INLINE void load_tile(uint8_t *tile, const uint8_t *const *columns, size_t first)
{
	bytes square[STRIP_ROWS], halfway[STRIP_ROWS];

#pragma GCC unroll 16
	for (size_t i = 0; i < STRIP_ROWS; i++) {
		const uint8_t *groups[GROUPS];

		for (size_t g = 0; g < GROUPS; g++)
			groups[g] = columns[g * STRIP_ROWS + i] + first;
		square[i] = bytes_load_groups(groups);
	}
	zip_rows((uint8_t *)halfway, square);
	zip_rows(tile, halfway);
}
#else
/* A tile that is one pixel wide is a piece of a column as it is. */
LANES_INLINE void load_tile(uint8_t *tile, const uint8_t *const *columns, size_t first)
{
	memcpy(__builtin_assume_aligned(tile, STRIP_ROWS),
	       __builtin_assume_aligned(*columns + first, STRIP_ROWS), STRIP_ROWS);
}
#endif

void LANES_NAME(strip_load)(struct strip *restrict strip, const uint8_t *const *columns, int count,
			    int first)
{
	for (size_t x = 0; x < (size_t)count; x += LANES)
		load_tile(strip->colours + x * STRIP_ROWS, columns + x, (size_t)first);
}

void LANES_NAME(rows_store_strip)(const struct rows *rows, const struct strip *strip, int row)
{
	store_rows(rows, strip->colours + row * LANES, STRIP_ROWS);
}
