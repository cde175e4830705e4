#include "chips/pixels_vector.h"
#include "video/transform_rows.h"

enum {
	STRIP_ROWS = 16
};

#if LANES > 1
LANES_INLINE bytes pick_from_windows(const uint8_t *colours, const uint16_t *window,
				     const uint8_t *within)
{
	const uint8_t *groups[GROUPS];

	for (size_t g = 0; g < GROUPS; g++)
		groups[g] = colours + window[g];
	return table16_look_up(bytes_load_groups(groups), bytes_load(within));
}
#endif

LANES_INLINE void pick_as(enum pixel_format format, uint8_t *to, size_t count,
			  const uint8_t *colours, const struct picks *picks,
			  const struct palette *palette)
{
	size_t size = pixel_format_bytes(format);

#if LANES > 1
	if (picks->has_windows) {
		struct channels channels = channels_of(format, palette);
		const uint16_t *window = picks->window;
		const uint8_t *within = picks->within, *end = within + count;

#pragma GCC unroll 4
		for (; within < end; within += LANES, window += GROUPS, to += LANES * size)
			store_colours(format, to, pick_from_windows(colours, window, within),
				      channels);
		return;
	}
#endif
	for (size_t x = 0; x < count; x += BATCH)
		store_batch(size, to + x * size, (struct colours){colours, 0, picks->source + x},
			    palette);
}

void LANES_NAME(rows_pick)(const struct rows *rows, const uint8_t *colours,
			   const struct picks *picks, struct bars *bars)
{
	uint8_t *draft = draft_between(rows, bars);

	if (LANES == 1 || !picks->has_windows)
		draft -= (uintptr_t)draft % 8;
	FOR_FORMAT(rows->palette->format, pick_as, draft, (size_t)rows->width, colours, picks,
		   rows->palette);
	/* Picking goes on to the end of a vector, and so into the right bar. */
	if (bars)
		bars->drafted = NULL;
	copy_draft(*rows, draft, (size_t)rows->width * rows->palette->pixel_bytes, bars);
}

#if LANES > 1
/*
 * A byte's address in a square of 16 by 16 has four bits of row and four of column. Zipping rows i,
 * i + 4, i + 8 and i + 12 into rows 4i to 4i + 3 turns those bits left by two, so doing it twice
 * swaps row and column. A wider vector does a square in each of its groups.
 */
LANES_INLINE bytes square_row(const uint8_t *const *columns, size_t first)
{
	const uint8_t *groups[GROUPS];

	for (size_t g = 0; g < GROUPS; g++)
		groups[g] = columns[g * STRIP_ROWS] + first;
	return bytes_load_groups(groups);
}

LANES_INLINE void load_tile(uint8_t *tile, const uint8_t *const *columns, size_t first)
{
	bytes half[STRIP_ROWS];

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		bytes_store_zipped_4((uint8_t *)&half[4 * i], square_row(columns + i, first),
				     square_row(columns + i + 4, first),
				     square_row(columns + i + 8, first),
				     square_row(columns + i + 12, first));
#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		bytes_store_zipped_4(tile + 4 * i * LANES, half[i], half[i + 4], half[i + 8],
				     half[i + 12]);
}
#else
/* A tile that is one pixel wide is a piece of a column as it is. */
LANES_INLINE void load_tile(uint8_t *tile, const uint8_t *const *columns, size_t first)
{
	memcpy(__builtin_assume_aligned(tile, STRIP_ROWS),
	       __builtin_assume_aligned(*columns + first, STRIP_ROWS), STRIP_ROWS);
}
#endif

/* Apart, as it needs all the registers. */
__attribute__((noinline)) static void load_strip(uint8_t *strip, const uint8_t *const *columns,
						 size_t width, size_t first)
{
	for (size_t x = 0; x < width; x += LANES)
		load_tile(strip + x * STRIP_ROWS, columns + x, first);
}

/*
 * A strip is sixteen rows of colours, few enough to stay in the first cache. They lie in tiles: a
 * vector of each row, then the next vector of each row, and so on.
 */
LANES_INLINE void transpose_as(enum pixel_format format, struct rows rows,
			       const uint8_t *const *columns, const uint16_t *sources,
			       struct bars *bars)
{
	static _Alignas(LANES_MAX) uint8_t strip[STRIP_ROWS * SURFACE_SIDE_MAX];
	size_t loaded = SIZE_MAX;

	for (int left = rows.height; left > 0; left -= rows.height, sources += rows.height) {
		size_t row = *sources % STRIP_ROWS, first = *sources - row;

		if (first != loaded)
			load_strip(strip, columns, (size_t)rows.width, first);
		loaded = first;
		rows.height = rows_showing(sources, left, 1);
		store_as(format, rows, strip + row * LANES, STRIP_ROWS, bars);
		rows.first += (size_t)rows.height * rows.pitch;
	}
}

void LANES_NAME(rows_transpose)(const struct rows *rows, const uint8_t *const *columns,
				const uint16_t *sources, struct bars *bars)
{
	/* Most rows have no bars, and a loop of their own that does not ask. */
	if (bars)
		FOR_FORMAT(rows->palette->format, transpose_as, *rows, columns, sources, bars);
	else
		FOR_FORMAT(rows->palette->format, transpose_as, *rows, columns, sources, NULL);
}
