/* For *_lanes.c: the ray caster's wall, a vector of colours at a time. */
#pragma once

#include "chips/lanes_vector.h"
#include "chips/raybox/paint.h"

/*
 * Takes the colours from x on. It is inlined, so they go from the
 * texture to pixels in registers.
 */
typedef void colours_sink(const void *context, int x, bytes colours);

/* The wall's span, widened to whole vectors. */
LANES_INLINE struct span raybox_wall_vectors(const struct raybox_column *column)
{
	return span_widened(raybox_wall_span(column), LANES);
}

/* Texture rows before `first_row`, the negative ones included, show `background`. */
LANES_INLINE bytes wall_colours(struct ramp *ramp, const uint8_t *texture, bytes first_row,
				bytes background)
{
	bytes v = ramp_next(ramp);

	return CHOOSE(v < first_row, background, table64_look_up(texture, v));
}

/* Gives `sink` all of raybox_wall_vectors(), from left to right. */
LANES_INLINE void raybox_paint_wall_to(colours_sink *sink, const void *context,
				       const struct raybox_rom *rom, struct raybox_column column,
				       const struct raybox_registers *registers)
{
	struct span wall = raybox_wall_span(&column), painted = raybox_wall_vectors(&column);
	const uint8_t *texture = rom->textures[column.wall_side][column.u];
	int floor = registers->value[RAYBOX_FLOOR], leak = registers->value[RAYBOX_LEAK];
	int x = painted.from, last = painted.to - LANES;
	struct ramp ramp =
		ramp_start((uint32_t)(column.v0 + x * column.dist), (uint32_t)column.dist);
	/* The chip takes a negative row for row 0, which any leak hides. */
	bytes below_wall = bytes_of(leak ? floor : texture[0]);
	bytes outside = BYTES_COUNTING < bytes_of(wall.from - x);
	bytes first_row = CHOOSE(outside, bytes_of(RAYBOX_TEXELS), bytes_of(leak));
	bytes background = CHOOSE(outside, bytes_of(floor), below_wall);

	for (; x < RAYBOX_HORIZON; x += LANES) {
		sink(context, x, wall_colours(&ramp, texture, first_row, background));
		first_row = bytes_of(leak);
		background = below_wall;
	}
	/* Above the horizon, row 0 is never drawn. */
	first_row = bytes_of(leak ? leak : 1);
	background = bytes_of(registers->value[RAYBOX_SKY]);
	for (; x < last; x += LANES)
		sink(context, x, wall_colours(&ramp, texture, first_row, background));
	first_row = CHOOSE(BYTES_COUNTING < bytes_of(wall.to - last), first_row,
			   bytes_of(RAYBOX_TEXELS));
	sink(context, last, wall_colours(&ramp, texture, first_row, background));
}
