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

	axis.step = reciprocal(variant, axis.ray);
	axis.cell += axis.position >> 10;
	axis.direction = CHOOSE(axis.ray > 0, 1, -1);
	return axis;
}

/* From the player to the first grid line that the ray meets. */
LANES_INLINE words axis_gap(const struct axis *axis)
{
	int32_t fraction = axis->position & 1023;

	return CHOOSE(axis->ray > 0, 1024 - fraction, fraction);
}

LANES_INLINE void axis_step(struct axis *axis, words taken)
{
	axis->cell += CHOOSE(taken, axis->direction, 0);
	axis->track = (axis->track + CHOOSE(taken, axis->step, 0)) & TRACK_MASK;
}

/* raybox_map_cell() for each lane. Vectors read the map's rows as 64 bytes of four cells. */
LANES_INLINE words map_cells(const struct raybox_rom *rom, words x, words y)
{
#if LANES > 1
	words from_right = ~x & 15;
	words four = (words)table64_look_up(table64_load((const uint8_t *)rom->map),
					    (bytes)((y & 15) << 2 | from_right >> 2), (bytes){0});

	return words_shift_down(four & 0xff, 2 * (from_right & 3)) & 3;
#else
	return raybox_map_cell(rom, x, y);
#endif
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

/* Stores WORD_LANES columns. */
LANES_INLINE void store_columns(enum raybox_variant variant, const struct axis *x,
				const struct axis *y, struct hit hit, struct raybox_column *columns)
{
	words on_x = hit.side == 0, height = reciprocal(variant, hit.dist);
	struct pair products = multiply_two(variant, signed_20((uwords)(height - 1280)), hit.dist,
					    CHOOSE(on_x, y->ray, x->ray), hit.dist);
	words v0 = signed_20(products.first >> 12 << 10);
	words along = (words)(products.second >> 10) + CHOOSE(on_x, y->position, x->position);
	words flipped = CHOOSE(on_x, x->ray <= 0, y->ray > 0);
	words u = CHOOSE(flipped, ~along, along) >> 4 & 63;
	words size = height >> 2 & 2047, wall_side = 2 * hit.wall + hit.side;

	_Static_assert(sizeof(*columns) == 12 && offsetof(struct raybox_column, u) == 11,
		       "a column is these three words");
	words_store_zipped_3(columns, hit.dist, v0, size | wall_side << 16 | u << 24);
}

LANES_INLINE void trace_as(enum raybox_variant variant, struct raybox_trace trace, int count,
			   struct raybox_column *columns)
{
	const struct raybox_pov *pov = &trace.pov;
	uwords sweep_x = (uwords)(WORDS_COUNTING * 2 * (int)pov->vplane_x + trace.sweep[0]);
	uwords sweep_y = (uwords)(WORDS_COUNTING * 2 * (int)pov->vplane_y + trace.sweep[1]);
	struct hit start = {
		.wall = (words){0} + raybox_map_cell(trace.rom, pov->player_x / RAYBOX_POV_ONE,
						     pov->player_y / RAYBOX_POV_ONE),
		.side = (words){0} + (trace.previous.wall_side & 1),
		.dist = (words){0} + trace.previous.dist,
	};
	struct raybox_column rest[WORD_LANES];

	for (int first = 0; first < count; first += WORD_LANES) {
		struct axis x = axis_start(variant, pov->player_x, pov->facing_x, sweep_x);
		struct axis y = axis_start(variant, pov->player_y, pov->facing_y, sweep_y);
		struct pair tracks =
			multiply_two(variant, x.step, axis_gap(&x), y.step, axis_gap(&y));

		x.track = (words)(tracks.first >> 10 & TRACK_MASK);
		y.track = (words)(tracks.second >> 10 & TRACK_MASK);
		store_columns(variant, &x, &y, walk(trace.rom, x, y, start),
			      first + WORD_LANES <= count ? &columns[first] : rest);
		sweep_x += (uint32_t)(2 * WORD_LANES * pov->vplane_x);
		sweep_y += (uint32_t)(2 * WORD_LANES * pov->vplane_y);
	}
	memcpy(&columns[count - count % WORD_LANES], rest,
	       (size_t)(count % WORD_LANES) * sizeof(*rest));
}

void LANES_NAME(raybox_trace)(const struct raybox_trace *trace, int count,
			      struct raybox_column *restrict columns)
{
	/* A constant variant gives each real chip its own straight code. */
	if (trace->variant == RAYBOX_DESIGN)
		trace_as(RAYBOX_DESIGN, *trace, count, columns);
	else if (trace->variant == RAYBOX_SILICON)
		trace_as(RAYBOX_SILICON, *trace, count, columns);
	else
		trace_as(trace->variant, *trace, count, columns);
}
