#include "chips/lanes_vector.h"
#include "chips/nyancat/paint.h"

void LANES_NAME(nyancat_paint_cells)(const uint8_t *cells, const uint8_t *palette,
				     const int8_t *column_at, struct span span,
				     struct line_buffer *restrict buffer)
{
	_Alignas(LANES_MAX) uint8_t colours[NYANCAT_CELLS];

	for (int column = 0; column < NYANCAT_CELLS; column += LANES)
		bytes_store(colours + column,
			    table16_look_up_in(palette, bytes_load(cells + column)));
	for (int x = span.from; x < span.to; x += LANES) {
		bytes column = bytes_load(column_at + x);

		bytes_store(buffer->colours + x,
			    CHOOSE(column < 0, 0, table64_look_up(colours, column)));
	}
}
