/*
 * The chip finds each pixel's texel from t = v0 + x * dist: its row is bits 13..19 of t, signed.
 * Vectors do just that, for many pixels at once. Without them it is quicker to go by texels.
 */
#include "base/util.h"
#include "chips/pixels_vector.h"
#include "chips/raybox/paint.h"
#include "chips/raybox/trace.h"

enum {
	ROW_SHIFT = 13
};

/* On one side of the horizon, texture rows before `first_row`, negative ones too, show `colour`. */
struct cover {
	int first_row;
	uint8_t colour;
};

struct line {
	struct span span, wall; /* what is to be painted, and all of the wall */
	int32_t v0, dist;
	const uint8_t *texture;
	uint8_t floor, sky;
	struct cover below, above;
	const struct palette *palette;
};

LANES_INLINE struct line line_of(const struct raybox_rom *rom, const struct raybox_column *column,
				 const struct raybox_registers *registers, struct span span,
				 const struct palette *palette)
{
	const uint8_t *texture = rom->textures[column->wall_side][column->u];
	uint8_t floor = registers->value[RAYBOX_FLOOR], sky = registers->value[RAYBOX_SKY];
	int leak = registers->value[RAYBOX_LEAK];

	return (struct line){
		.span = span,
		.wall = raybox_wall_span(column),
		.v0 = column->v0,
		.dist = column->dist,
		.texture = texture,
		.floor = floor,
		.sky = sky,
		/* The chip takes a negative row for row 0, which any leak hides. */
		.below = {leak, leak ? floor : texture[0]},
		/* Above the horizon, row 0 is never drawn. */
		.above = {leak ? leak : 1, sky},
		.palette = palette,
	};
}

#if LANES > 1
#include "chips/raybox/paint_vector.h"
#else
#include "chips/raybox/paint_scalar.h"
#endif

/* Covers the pixels in which any of `count` lines differs from `column`'s. */
LANES_INLINE struct span change_to(const struct raybox_column *column,
				   const struct raybox_column *before, int count)
{
	struct raybox_column tallest = *column;
	bool differs = false;

	for (int i = 0; i < count; i++) {
		differs |= !raybox_columns_equal(&before[i], column);
		tallest.size = (uint16_t)int_max(tallest.size, before[i].size);
	}
	return differs ? span_widened(raybox_wall_span(&tallest), LANES) : (struct span){0, 0};
}

LANES_INLINE void paint_lines(enum pixel_format format, struct raybox_lines lines, struct rows rows,
			      bool fits)
{
	static _Alignas(LANES_MAX) uint8_t draft[4 * (VGA_WIDTH + OVERSHOOT)];
	const size_t size = pixel_format_bytes(format);
	const struct raybox_registers registers = *lines.registers;
	const struct span whole = {lines.x, lines.x + rows.width};

	for (int y = 0, count; y < rows.height; y += count) {
		const struct raybox_column *column = &lines.columns[y];
		struct span span = whole;

		count = REPAINTS && !rows.repeats ? 1
						  : raybox_columns_alike(column, rows.height - y);
		if (lines.before)
			span = span_intersection(whole, change_to(column, &lines.before[y], count));
		if (span.from >= span.to)
			continue;

		uint8_t *to = rows.first + (size_t)y * rows.pitch +
			      (size_t)(span.from - whole.from) * size;
		struct line line = line_of(lines.rom, column, &registers, span_widened(span, LANES),
					   rows.palette);
		int height = rows.repeats ? 1 : count;
		bool is_direct = fits && height == 1;

		for (int i = height; i < count; i++)
			rows.repeats[y + i] = (uint16_t)i;
		paint_as(format, &line, is_direct ? to : draft);
		if (!is_direct)
			LANES_HERE(rows_copy, to, rows.pitch, height,
				   draft + (size_t)(span.from % LANES) * size,
				   (size_t)(span.to - span.from) * size);
	}
}

LANES_INLINE void paint_lines_as(enum pixel_format format, struct raybox_lines lines,
				 struct rows rows)
{
	/* Vectors write in order, so they need no draft if they fit the rows exactly. */
	bool fits = LANES > 1 && (lines.x | rows.width) % LANES == 0 &&
		    ((uintptr_t)rows.first | rows.pitch) % 16 == 0;

	/* As constants, these leave a loop for whole lines that neither clips nor calls. */
	if (REPAINTS && fits && !rows.repeats && lines.x == 0 && rows.width == VGA_WIDTH)
		paint_lines(format, lines, rows, true);
	else
		paint_lines(format, lines, rows, fits);
}

void LANES_NAME(raybox_paint_lines)(const struct raybox_lines *lines, const struct rows *rows)
{
	FOR_FORMAT(rows->palette->format, paint_lines_as, *lines, *rows);
}
