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
		span,
		raybox_wall_span(column),
		column->v0,
		column->dist,
		texture,
		floor,
		sky,
		/* The chip takes a negative row for row 0, which any leak hides. */
		.below = {leak, leak ? floor : texture[0]},
		/* Above the horizon, row 0 is never drawn. */
		.above = {leak ? leak : 1, sky},
		palette,
	};
}

#if LANES > 1
#include "chips/raybox/paint_vector.h"
#else
#include "chips/raybox/paint_scalar.h"
#endif

void LANES_NAME(raybox_paint_column)(const struct raybox_rom *rom,
				     const struct raybox_column *column,
				     const struct raybox_registers *registers, int x,
				     const struct rows *rows)
{
	static _Alignas(LANES_MAX) uint8_t draft[4 * (VGA_WIDTH + OVERSHOOT)];
	const struct palette *palette = rows->palette;
	struct span span = span_widened((struct span){x, x + rows->width}, LANES);
	struct line line = line_of(rom, column, registers, span, palette);
	bool is_direct = LANES > 1 && rows->height == 1 && span.to - span.from == rows->width &&
			 (uintptr_t)rows->first % 16 == 0;

	FOR_FORMAT(palette->format, paint_as, &line, is_direct ? rows->first : draft);
	if (!is_direct)
		LANES_NAME(rows_copy)(rows, draft + (size_t)(x - span.from) * palette->pixel_bytes);
}
