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
	uint16_t stride;
};

LANES_INLINE struct ramp ramp_start(uint32_t t, uint32_t dist)
{
	halves high = HALVES_COUNTING * (uint16_t)(dist >> 4) + (uint16_t)(t >> 4);
	halves low = HALVES_COUNTING * (uint16_t)(dist & 15) + (uint16_t)(t & 15);

	return (struct ramp){
		.first = high + (low >> 4),
		.second = high + (uint16_t)(dist >> 1) + ((low + (uint16_t)(dist << 3 & 8)) >> 4),
		.stride = (uint16_t)(dist * GROUPS),
	};
}

/* The texture rows of the next LANES pixels. */
LANES_INLINE bytes ramp_next(struct ramp *ramp)
{
	bytes rows = halves_top_7_bits(ramp->first, ramp->second);

	ramp->first += ramp->stride;
	ramp->second += ramp->stride;
	return rows;
}

/* All ones in the first `count` lanes, which may be fewer than none, or more than all. */
LANES_INLINE bytes first_lanes(int count)
{
	return (bytes)(BYTES_COUNTING < (int8_t)int_clamp(count, 0, LANES));
}

/* Returns where it stopped. */
LANES_INLINE uint8_t *fill_vectors(size_t size, uint8_t *to, int count, uint32_t word)
{
	uint8_t *end = to + (size_t)count * size;
	chunk repeated = chunk_of(word);

	for (; to < end; to += LANES * size)
		if (LANES * size % sizeof(chunk) == 0)
			for (size_t i = 0; i < LANES * size; i += sizeof(chunk))
				chunk_copy(to + i, &repeated);
		else
			for (size_t i = 0; i < size; i++)
				bytes_store_in_order(to + i * LANES, (bytes)((uwords){0} + word));
	return end;
}

LANES_INLINE void paint_as(enum pixel_format format, const struct line *line, uint8_t *to)
{
	const size_t size = pixel_format_bytes(format), step = LANES * size;
	struct channels channels = channels_of(format, line->palette);
	struct span span = line->span, wall = span_widened(line->wall, LANES);
	int start = int_clamp(wall.from, span.from, span.to),
	    end = int_clamp(wall.to, span.from, span.to);
	int horizon = int_clamp(RAYBOX_HORIZON, start, end);
	struct ramp ramp =
		ramp_start((uint32_t)(line->v0 + start * line->dist), (uint32_t)line->dist);

	to = fill_vectors(size, to, start - span.from, line->palette->word[line->floor]);
	if (start < horizon) {
		bytes cover = (bytes){0} + line->below.colour;
		struct table64 texture = table64_load(line->texture, line->below.first_row, cover);
		bytes colours = CHOOSE(first_lanes(line->wall.from - start), line->floor,
				       table64_look_up(texture, ramp_next(&ramp), cover));
		uint8_t *stop = to + (size_t)(horizon - start) * size;

		store_colours(format, to, colours, channels);
		for (to += step; to < stop; to += step)
			store_colours(format, to, table64_look_up(texture, ramp_next(&ramp), cover),
				      channels);
	}
	if (horizon < end) {
		bytes cover = (bytes){0} + line->above.colour;
		struct table64 texture = table64_load(line->texture, line->above.first_row, cover);

		for (uint8_t *last = to + (size_t)(end - LANES - horizon) * size; to < last;
		     to += step)
			store_colours(format, to, table64_look_up(texture, ramp_next(&ramp), cover),
				      channels);
		store_colours(format, to,
			      CHOOSE(first_lanes(line->wall.to - (end - LANES)),
				     table64_look_up(texture, ramp_next(&ramp), cover), line->sky),
			      channels);
		to += step;
	}
	fill_vectors(size, to, span.to - end, line->palette->word[line->sky]);
}
