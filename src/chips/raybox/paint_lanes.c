#include "chips/raybox/paint_vector.h"

LANES_INLINE void to_buffer(const void *context, int x, bytes colours)
{
	bytes_store((uint8_t *)context + x, colours);
}

struct span LANES_NAME(raybox_paint_wall)(const struct raybox_column *column,
					  const struct raybox_registers *registers,
					  struct line_buffer *restrict buffer)
{
	raybox_paint_wall_to(to_buffer, buffer->colours, *column, registers);
	return raybox_wall_vectors(column);
}
