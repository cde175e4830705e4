#include "chips/lanes_vector.h"
#include "chips/nyancat/paint.h"

#if LANES > 1
/* Each pixel's column of cells, or -1, by whether the scale is the chip's own. */
static _Alignas(LANES) int8_t column_at[2][VGA_WIDTH];

static void fill_columns(void)
{
	for (int x = 0; x < VGA_WIDTH; x++) {
		column_at[false][x] = (int8_t)nyancat_column(NYANCAT_SCALE_ALL_ROWS, x);
		column_at[true][x] = (int8_t)nyancat_column(NYANCAT_SCALE, x);
	}
}

void LANES_NAME(nyancat_paint_cells)(const struct nyancat_frame *frame, const uint8_t *cells,
				     struct line_buffer *restrict line)
{
	const int8_t *columns = column_at[frame->scale == NYANCAT_SCALE];
	bytes colours[NYANCAT_CELLS / LANES];

	if (columns[0] == 0)
		fill_columns();
	for (size_t i = 0; i < NYANCAT_CELLS / LANES; i++)
		colours[i] = table16_look_up(table16_load(frame->colours),
					     bytes_load(cells + i * LANES));

	table64 table = table64_load((const uint8_t *)colours);
#pragma GCC unroll 10
	for (size_t x = 0; x < VGA_WIDTH; x += LANES)
		bytes_store_in_order(line->colours + x,
				     table64_look_up(table, bytes_load(columns + x), (bytes){0}));
}
#else
/* Writes eight pixels for each cell, of which the next cell may cover one. */
void LANES_NAME(nyancat_paint_cells)(const struct nyancat_frame *frame, const uint8_t *cells,
				     struct line_buffer *restrict line)
{
	size_t scale = (size_t)frame->scale, left = (size_t)nyancat_left(frame->scale);
	uint8_t *to = line->colours + left;

	memset(line->colours, 0, left);
#pragma GCC unroll 8
	for (size_t column = 0; column < NYANCAT_CELLS; column++, to += scale) {
		uint32_t four = frame->colours[cells[column]] * 0x01010101U;

		memcpy(to, &four, 4);
		memcpy(to + 4, &four, 4);
	}
	memset(to, 0, (size_t)(line->colours + VGA_WIDTH - to));
}
#endif
