/*
 * For paint_lanes.c: a line without vectors. A wall has only 64 texels from top to bottom, and all
 * but the farthest are taller than that. So this finds the pixel at which each texel starts, and
 * fills from there. Every fill writes a round number of words, and the next covers the excess.
 *
 * Row v starts at the first x with t >= 8192 * v, which is floor((8192 * v - v0 - 1) / dist) + 1.
 * With v0 = -1000 and dist = 2400, rows 1, 2 and 3 start at 4, 8 and 11. From row to row the
 * quotient grows by 8192 / dist, which is added up with 22 bits of fraction. Each term is rounded
 * up, so the sum is too large by at most 65 / 2^22. That never reaches the next whole number, as an
 * exact quotient lies at least 1 / dist below it.
 */
#pragma once

enum {
	FRACTION_BITS = 22,
	/* Walls beyond these go by pixels. Nearer, 32 bits would not hold a texel's length. */
	NEAREST = 16,
	FARTHEST = 2 << ROW_SHIFT,
	OVERSHOOT = (1 << ROW_SHIFT) / NEAREST + 2 * CHUNK, /* pixels */
};

LANES_INLINE void fill(size_t size, uint8_t *row, int from, int to, const uint32_t *words_alike)
{
	uint8_t *at = row + (size_t)from * size, *end = row + (size_t)to * size;
	chunk repeated = chunk_load_uniform(words_alike);

	memcpy(at, words_alike, 8);
	for (at += -(uintptr_t)at % 8; at < end; at += CHUNK)
		chunk_store(at, repeated);
}

/* Where the next texel starts, and how long each is, in pixels with FRACTION_BITS. */
struct texels {
	const uint8_t *next, *end;
	uint32_t start, length;
};

LANES_INLINE void fill_texels_with(size_t stores, size_t size, uint8_t *restrict row,
				   struct texels texels, const struct palette *palette)
{
#pragma GCC unroll 4
	for (; texels.next < texels.end; texels.next++, texels.start += texels.length)
		for (size_t i = 0; i < stores; i++)
			memcpy(row + (texels.start >> FRACTION_BITS) * size + 4 * i,
			       &palette->word[*texels.next], 4);
}

/* A constant number of words to a texel leaves no inner loop. */
LANES_INLINE void fill_texels(size_t size, uint8_t *row, struct texels texels,
			      const struct palette *palette)
{
	int pixels = (int)(texels.length >> FRACTION_BITS) + 1;
	size_t needed = (size_t)pixels * size;

	if (needed <= 4)
		fill_texels_with(1, size, row, texels, palette);
	else if (needed <= 8)
		fill_texels_with(2, size, row, texels, palette);
	else if (needed <= 16)
		fill_texels_with(4, size, row, texels, palette);
	else if (needed <= 32)
		fill_texels_with(8, size, row, texels, palette);
	else
		for (; texels.next < texels.end; texels.next++, texels.start += texels.length)
			fill(size, row + (texels.start >> FRACTION_BITS) * size, 0, pixels,
			     palette->chunk[*texels.next]);
}

LANES_INLINE uint8_t colour_at(const struct line *line, int x, int32_t t)
{
	struct cover cover = x < RAYBOX_HORIZON ? line->below : line->above;

	return t >> ROW_SHIFT < cover.first_row ? cover.colour : line->texture[t >> ROW_SHIFT];
}

LANES_INLINE int32_t t_at(const struct line *line, int x)
{
	return RAYBOX_SIGNED_20(int32_t, (uint32_t)(line->v0 + x * line->dist));
}

/* Whether t only climbs as far as the horizon, and then wraps at most once, to end up negative. */
LANES_INLINE bool climbs(const struct line *line, struct span wall)
{
	int32_t t = t_at(line, wall.from);

	return line->dist >= NEAREST && line->dist <= FARTHEST &&
	       t + (RAYBOX_HORIZON - wall.from) * line->dist < RAYBOX_TEXELS << ROW_SHIFT &&
	       t + (wall.to - wall.from) * line->dist < 2 * RAYBOX_TEXELS << ROW_SHIFT;
}

/* Paints a wall that climbs, from row[0] on. Returns the pixel at which the sky starts. */
LANES_INLINE int paint_by_texels(size_t size, const struct line *line, struct span wall,
				 uint8_t *row)
{
	const struct palette *palette = line->palette;
	int32_t t = t_at(line, wall.from);
	int width = wall.to - wall.from, horizon = RAYBOX_HORIZON - wall.from;
	int top = t >> ROW_SHIFT, bottom = (t + (width - 1) * line->dist) >> ROW_SHIFT;
	int first = int_max(top + 1, line->above.first_row),
	    end = int_clamp(bottom + 1, first, RAYBOX_TEXELS);
	/* The Zero has an instruction that divides doubles, and none for integers. */
	double per_dist = (double)(1 << FRACTION_BITS) / line->dist;
	struct texels texels = {line->texture + first, line->texture + end,
				.length = (uint32_t)((1 << ROW_SHIFT) * per_dist) + 1};

	texels.start = first > bottom ? (uint32_t)width << FRACTION_BITS
				      : (uint32_t)(((first << ROW_SHIFT) - t - 1) * per_dist) + 1 +
						(1 << FRACTION_BITS);

	int lead = (int)(texels.start >> FRACTION_BITS);
	fill(size, row, 0, lead, palette->chunk[colour_at(line, wall.from, t)]);
	if (horizon > 0 && horizon < lead)
		fill(size, row, horizon, lead, palette->chunk[colour_at(line, RAYBOX_HORIZON, t)]);
	fill_texels(size, row, texels, palette);
	return bottom < RAYBOX_TEXELS
		       ? width
		       : (int)((texels.start + (uint32_t)(end - first) * texels.length) >>
			       FRACTION_BITS);
}

LANES_INLINE void paint_as(enum pixel_format format, const struct line *line, uint8_t *row)
{
	const size_t size = pixel_format_bytes(format);
	const struct palette *palette = line->palette;
	struct span span = line->span;
	struct span wall = {int_clamp(line->wall.from, span.from, span.to),
			    int_clamp(line->wall.to, span.from, span.to)};
	int width = wall.to - wall.from;

	fill(size, row, 0, wall.from - span.from, palette->chunk[line->floor]);
	row += (size_t)(wall.from - span.from) * size;
	if (width > 0 && climbs(line, wall))
		width = paint_by_texels(size, line, wall, row);
	else
		for (int x = wall.from; x < wall.to; x++)
			memcpy(row + (size_t)(x - wall.from) * size,
			       &palette->word[colour_at(line, x, t_at(line, x))], size);
	fill(size, row, width, span.to - wall.from, palette->chunk[line->sky]);
}
