#include "chips/lanes_vector.h"
#include "video/transform_rows.h"

/*
 * Zipping row i with row i + 8 into rows 2i and 2i + 1 turns the eight bits of a byte's address,
 * four of row and four of column, left by one. Four rounds swap the two.
 */
void LANES_NAME(rows_transpose)(const struct line_buffer lines[TRANSPOSE_LINES], int y,
				uint8_t (*restrict columns)[VGA_HEIGHT])
{
	for (int x = 0; x < VGA_WIDTH; x += LANES) {
		bytes tile[2][TRANSPOSE_LINES];

		for (int i = 0; i < TRANSPOSE_LINES; i++)
			tile[0][i] = bytes_load(lines[i].colours + x);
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
