/* For *_lanes.c: the ray caster's wall, a vector of colours at a time. */
#pragma once

#include "chips/lanes_vector.h"
#include "chips/raybox_paint.h"

/* Takes the colours from x on. It is inlined, so they go from the texture to pixels in registers.
 */
typedef void colours_sink(const void *context, int x, bytes colours);

/* The wall's span, widened to whole vectors. */
LANES_INLINE struct span raybox_wall_vectors(const struct raybox_column *column)
{
	return span_widened(raybox_wall_span(column), LANES);
}

/* Texture rows below `first_row` let the background through. */
LANES_INLINE bytes wall_colours(struct ramp *ramp, const uint8_t *texture, bytes first_row,
				bytes background)
{
	bytes v = bytes_not_negative(ramp_next(ramp));

	return CHOOSE(v < first_row, background, table64_look_up(texture, v));
}

/* Gives `sink` all of raybox_wall_vectors(), from left to right. */
LANES_INLINE void raybox_paint_wall_to(colours_sink *sink, const void *context,
				       struct raybox_column column,
				       const struct raybox_registers *registers)
{
	struct span wall = raybox_wall_span(&column), painted = raybox_wall_vectors(&column);
	const uint8_t *texture = raybox_textures[column.wall_side][column.u];
	bytes floor = bytes_of(registers->value[RAYBOX_FLOOR]),
	      sky = bytes_of(registers->value[RAYBOX_SKY]);
	bytes leak = bytes_of(registers->value[RAYBOX_LEAK]),
	      beyond_all_rows = bytes_of(RAYBOX_TEXELS);
	struct ramp ramp = ramp_start((uint32_t)(column.v0 + painted.from * column.dist),
				      (uint32_t)column.dist);
	bytes first_row =
		CHOOSE(BYTES_COUNTING < bytes_of(wall.from - painted.from), beyond_all_rows, leak);
	int x = painted.from, last = painted.to - LANES;

	for (; x < RAYBOX_HORIZON; x += LANES) {
		sink(context, x, wall_colours(&ramp, texture, first_row, floor));
		first_row = leak;
	}
	/* Above the horizon, row 0 is never drawn. */
	first_row = CHOOSE(leak == 0, bytes_of(1), leak);
	for (; x < last; x += LANES)
		sink(context, x, wall_colours(&ramp, texture, first_row, sky));
	first_row = CHOOSE(BYTES_COUNTING < bytes_of(wall.to - last), first_row, beyond_all_rows);
	sink(context, last, wall_colours(&ramp, texture, first_row, sky));
}
