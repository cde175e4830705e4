#include "chips/lanes_vector.h"
#include "chips/raybox_paint.h"

/* Texture rows below `first_texel` let the background through. */
LANES_INLINE void paint_half(uint8_t *restrict colours, struct span span, struct ramp *ramp,
			     const uint8_t *restrict texture, int8_t first_texel, int8_t background)
{
	for (int x = span.from; x < span.to; x += LANES) {
		bytes v = ramp_next(ramp);

		v = CHOOSE(v > 0, v, 0);
		bytes_store(colours + x,
			    CHOOSE(v < first_texel, background, table64_look_up(texture, v)));
	}
}

/*
 * Every store is one whole aligned vector. The processor can then hand it straight to the load that
 * follows, which otherwise would wait for all earlier stores to reach the frame buffer.
 */
struct span LANES_NAME(raybox_paint_wall)(const struct raybox_column *column,
					  const struct raybox_registers *registers,
					  struct line_buffer *buffer)
{
	struct span wall = raybox_wall_span(column);
	struct span painted = {wall.from & -LANES, (wall.to + LANES - 1) & -LANES};
	const uint8_t *texture = raybox_textures[column->wall_side][column->u];
	int8_t floor = (int8_t)registers->value[RAYBOX_FLOOR];
	int8_t sky = (int8_t)registers->value[RAYBOX_SKY];
	int8_t leak = (int8_t)registers->value[RAYBOX_LEAK];
	struct ramp ramp = ramp_start((uint32_t)(column->v0 + painted.from * column->dist),
				      (uint32_t)column->dist);

	paint_half(buffer->colours, (struct span){painted.from, RAYBOX_HORIZON}, &ramp, texture,
		   leak, floor);
	paint_half(buffer->colours, (struct span){RAYBOX_HORIZON, painted.to}, &ramp, texture,
		   (int8_t)(leak ? leak : 1), sky);

	uint8_t *first = buffer->colours + painted.from,
		*last = buffer->colours + painted.to - LANES;
	bytes_store(first, CHOOSE(BYTES_COUNTING < (int8_t)(wall.from - painted.from), floor,
				  bytes_load(first)));
	bytes_store(last, CHOOSE(BYTES_COUNTING < (int8_t)(wall.to - (painted.to - LANES)),
				 bytes_load(last), sky));
	return painted;
}
