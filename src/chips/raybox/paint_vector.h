/* For paint_lanes.c: a line by whole vectors, in order, from texture to pixels in registers. */
#pragma once

enum {
	OVERSHOOT = 0
};

/*
 * t for each lane. It keeps only bits 4..19, which stays exact, as a lane moves on by LANES pixels
 * at a time, and that is a multiple of 16.
 */
struct ramp {
	halves first, second; /* eight pixels of each group */
	halves stride;
};

LANES_INLINE struct ramp ramp_start(uint32_t t, uint32_t dist)
{
	uwords step = (uwords){0} + (dist << 12), four_steps = step << 2;
	uwords a = WORDS_COUNTING_BYTES * step + (t << 12), b = a + four_steps, c = b + four_steps;

	return (struct ramp){words_top_halves(a, b), words_top_halves(c, c + four_steps),
			     (halves){0} + (uint16_t)(dist * GROUPS)};
}

/* The texture rows of the next LANES pixels, counted from `first_row`. */
LANES_INLINE bytes ramp_next(struct ramp *ramp, bytes first_row)
{
	bytes rows = halves_top_7_bits_minus(ramp->first, ramp->second, first_row);

	ramp->first += ramp->stride;
	ramp->second += ramp->stride;
	return rows;
}

/* All ones in the first `count` lanes, which may be as few as -128 or as many as 127. */
LANES_INLINE bytes first_lanes(int count)
{
	return (bytes)(BYTES_COUNTING < (int8_t)count);
}

/* Returns where it stopped. */
LANES_INLINE uint8_t *fill_vectors(size_t size, uint8_t *to, int count, const uint32_t *words_alike)
{
	uint8_t *end = to + (size_t)count * size;
	chunk repeated = chunk_load_uniform(words_alike);

	for (; to < end; to += LANES * size) {
		for (size_t i = 0; i < LANES * size / CHUNK; i++)
			chunk_store(to + i * CHUNK, repeated);
		for (size_t i = 0; i < LANES * size % CHUNK; i += LANES)
			bytes_store_in_order(to + i, repeated.val[0]);
	}
	return end;
}

/* The wall on one side of the horizon. Its outer vector shows `beyond` where `is_beyond`. */
struct side {
	struct cover cover;
	int width;
	bool outer_is_first;
	bytes is_beyond;
	uint8_t beyond;
};

/* Returns where it stopped. */
LANES_INLINE uint8_t *paint_side(enum pixel_format format, uint8_t *to, const struct line *line,
				 struct ramp *ramp, struct side side)
{
	const size_t step = LANES * pixel_format_bytes(format);
	struct channels channels = channels_of(format, line->palette);
	/* The table starts at the first row that is not covered. */
	table64 texels = table64_load(line->texture + side.cover.first_row);
	bytes first_row = bytes_of(side.cover.first_row), cover = bytes_of(side.cover.colour);

	if (side.outer_is_first) {
		store_colours(format, to,
			      CHOOSE(side.is_beyond, side.beyond,
				     table64_look_up(texels, ramp_next(ramp, first_row), cover)),
			      channels);
		to += step;
	}
	for (size_t left = (size_t)side.width / LANES - 1; left > 0; left--, to += step)
		store_colours(format, to,
			      table64_look_up(texels, ramp_next(ramp, first_row), cover), channels);
	if (!side.outer_is_first) {
		store_colours(format, to,
			      CHOOSE(side.is_beyond, side.beyond,
				     table64_look_up(texels, ramp_next(ramp, first_row), cover)),
			      channels);
		to += step;
	}
	return to;
}

LANES_INLINE void paint_as(enum pixel_format format, const struct line *line, uint8_t *to)
{
	const size_t size = pixel_format_bytes(format);
	struct span span = line->span, wall = span_widened(line->wall, LANES);
	int start = int_clamp(wall.from, span.from, span.to),
	    end = int_clamp(wall.to, span.from, span.to);
	int horizon = int_clamp(RAYBOX_HORIZON, span.from, span.to);

	to = fill_vectors(size, to, start - span.from, line->palette->chunk[line->floor]);

	struct ramp ramp =
		ramp_start((uint32_t)(line->v0 + start * line->dist), (uint32_t)line->dist);
	if (start < horizon)
		to = paint_side(format, to, line, &ramp,
				(struct side){line->below, horizon - start, true,
					      first_lanes(int_max(line->wall.from - start, 0)),
					      line->floor});
	if (horizon < end)
		to = paint_side(format, to, line, &ramp,
				(struct side){line->above, end - horizon, false,
					      ~first_lanes(int_min(line->wall.to - end, 0) + LANES),
					      line->sky});
	fill_vectors(size, to, span.to - end, line->palette->chunk[line->sky]);
}
