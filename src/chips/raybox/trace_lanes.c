/* Traces WORD_LANES neighbouring columns at once. */
#include "chips/raybox/arithmetic.h"
#include "chips/raybox/rom.h"

enum {
	TRACK_MASK = 0xfffff
};

struct axis {
	int32_t position;
	words ray;
	words step;  /* along the ray, from one grid line of this axis to the next */
	words track; /* along the ray, to the next one */
	words cell, direction;
};

struct hit {
	words wall, side, dist;
};

LANES_INLINE struct axis axis_start(enum raybox_variant variant, int player, int facing,
				    uwords sweep)
{
	struct axis axis = {.position = 2 * player, .ray = RAYBOX_RAY(words, facing, sweep)};
	int32_t fraction = axis.position & 1023;

	axis.step = reciprocal(variant, axis.ray);
	axis.track = (words)(multiply(variant, axis.step,
				      CHOOSE(axis.ray > 0, 1024 - fraction, fraction)) >>
				     10 &
			     TRACK_MASK);
	axis.cell += axis.position >> 10;
	axis.direction = CHOOSE(axis.ray > 0, 1, -1);
	return axis;
}

LANES_INLINE void axis_step(struct axis *axis, words taken)
{
	axis->cell += CHOOSE(taken, axis->direction, 0);
	axis->track = (axis->track + CHOOSE(taken, axis->step, 0)) & TRACK_MASK;
}

/* raybox_map_cell(), reading the rows as 64 bytes of four cells. */
LANES_INLINE words map_cells(const struct raybox_rom *rom, words x, words y)
{
	words from_right = ~x & 15;
	words index = (y & 15) << 2 | from_right >> 2;
#if LANES > 1
	words four = (words)table64_look_up(table64_load((const uint8_t *)rom->map, 0, (bytes){0}),
					    (bytes)index, (bytes){0});
#else
	words four = ((const uint8_t *)rom->map)[index];
#endif

	return four >> 2 * (from_right & 3) & 3;
}

/* Rays that have hit walk on with the rest, unrecorded, so that no step waits for a look-up. */
LANES_INLINE struct hit walk(const struct raybox_rom *rom, struct axis x, struct axis y,
			     struct hit hit)
{
	for (words open = hit.wall == 0; words_any(open); open = hit.wall == 0) {
		words takes_x = x.track < y.track;

		hit.dist = CHOOSE(open, CHOOSE(takes_x, x.track, y.track), hit.dist);
		hit.side = CHOOSE(open, CHOOSE(takes_x, 0, 1), hit.side);
		axis_step(&x, takes_x);
		axis_step(&y, takes_x == 0);
		hit.wall = CHOOSE(open, map_cells(rom, x.cell, y.cell), hit.wall);
	}
	hit.dist = signed_20((uwords)hit.dist);
	return hit;
}

LANES_INLINE words texture_column(enum raybox_variant variant, const struct axis *x,
				  const struct axis *y, struct hit hit)
{
	words on_x = hit.side == 0;
	words along = (words)(multiply(variant, CHOOSE(on_x, y->ray, x->ray), hit.dist) >> 10) +
		      CHOOSE(on_x, y->position, x->position);
	words flipped = CHOOSE(on_x, x->ray <= 0, y->ray > 0);

	return CHOOSE(flipped, ~along, along) >> 4 & 63;
}

LANES_INLINE void trace_lanes(enum raybox_variant variant, const struct raybox_trace *trace,
			      int first, int count, struct raybox_column *columns)
{
	const struct raybox_pov *pov = &trace->pov;
	words line = WORDS_COUNTING + first;
	struct axis x = axis_start(variant, pov->player_x, pov->facing_x,
				   (uwords)(line * 2 * (int)pov->vplane_x + trace->sweep[0]));
	struct axis y = axis_start(variant, pov->player_y, pov->facing_y,
				   (uwords)(line * 2 * (int)pov->vplane_y + trace->sweep[1]));
	struct hit hit =
		walk(trace->rom, x, y,
		     (struct hit){
			     .wall = (words){0} + raybox_map_cell(trace->rom, x.position >> 10,
								  y.position >> 10),
			     .side = (words){0} + (trace->previous.wall_side & 1),
			     .dist = (words){0} + trace->previous.dist,
		     });
	words height = reciprocal(variant, hit.dist);
	words v0 = signed_20(multiply(variant, signed_20((uwords)(height - 1280)), hit.dist) >>
			     12 << 10);
	words size = height >> 2 & 2047, wall_side = 2 * hit.wall + hit.side;
	words u = texture_column(variant, &x, &y, hit);

	for (int i = 0; i < WORD_LANES && first + i < count; i++)
		columns[first + i] = (struct raybox_column){
			.dist = LANE(hit.dist, i),
			.v0 = LANE(v0, i),
			.size = (uint16_t)LANE(size, i),
			.wall_side = (uint8_t)LANE(wall_side, i),
			.u = (uint8_t)LANE(u, i),
		};
}

void LANES_NAME(raybox_trace)(const struct raybox_trace *trace, int count,
			      struct raybox_column *restrict columns)
{
	/* A constant variant gives each its own straight code. */
	for (int first = 0; first < count; first += WORD_LANES)
		if (trace->variant == RAYBOX_DESIGN)
			trace_lanes(RAYBOX_DESIGN, trace, first, count, columns);
		else
			trace_lanes(RAYBOX_SILICON, trace, first, count, columns);
}
