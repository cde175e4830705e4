#include "chips/lanes_vector.h"
#include "video/transform_rows.h"

/*
 * Zipping row i with row i + 8 into rows 2i and 2i + 1 turns the eight bits of a byte's address,
 * four of row and four of column, left by one. Four rounds swap the two.
 */
LANES_INLINE void transpose_tiles(const struct line_buffer *lines, int x, int at,
				  uint8_t (*restrict columns)[VGA_HEIGHT])
{
#if LANES > 1
	bytes tile[2][TRANSPOSE_TILE];

#pragma GCC unroll 16
	for (int i = 0; i < TRANSPOSE_TILE; i++)
		tile[0][i] = bytes_load(lines[i].colours + x);
#pragma GCC unroll 4
	for (size_t round = 0; round < 4; round++)
#pragma GCC unroll 8
		for (size_t i = 0; i < 8; i++)
			bytes_zip(tile[round % 2][i], tile[round % 2][i + 8],
				  &tile[1 - round % 2][2 * i]);
#pragma GCC unroll 4
	for (size_t g = 0; g < GROUPS; g++)
#pragma GCC unroll 16
		for (size_t i = 0; i < TRANSPOSE_TILE; i++)
			memcpy(&columns[x + 16 * g + i][at], (uint8_t *)&tile[0][i] + 16 * g, 16);
#else
#pragma GCC unroll 16
	for (int i = 0; i < TRANSPOSE_TILE; i++)
		columns[x][at + i] = lines[i].colours[x];
#endif
}

void LANES_NAME(rows_transpose)(const struct line_buffer *lines, int count, int at,
				uint8_t (*columns)[VGA_HEIGHT])
{
	/* In this order, a cache line of the result is finished before the next is begun. */
	for (int x = 0; x < VGA_WIDTH; x += LANES)
		for (int i = 0; i < count; i += TRANSPOSE_TILE)
			transpose_tiles(lines + i, x, at + i, columns);
}

void LANES_NAME(rows_stretch)(const uint8_t *restrict from, uint8_t *restrict to,
			      const struct stretch_step *steps, const uint8_t *picks, int count)
{
	enum {
		WINDOW = STRETCH_WINDOW(LANES)
	};

	for (int i = 0; i < count; i++, picks += WINDOW) {
		const uint8_t *window = from + steps[i].from;
#if LANES == LANES_MAX
		bytes_store(to + steps[i].to, table64_look_up(window, bytes_load(picks)));
#elif LANES > 1
		group colours, pick;

		memcpy(&colours, window, WINDOW);
		memcpy(&pick, picks, WINDOW);
		colours = group_look_up(colours, pick);
		memcpy(to + steps[i].to, &colours, WINDOW);
#else
#pragma GCC unroll 16
		for (int k = 0; k < WINDOW; k++)
			to[steps[i].to + k] = window[picks[k]];
#endif
	}
}
