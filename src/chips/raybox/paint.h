/* The ray caster's painter: from a column to the colours of its line. */
#pragma once

#include "chips/pixels.h"
#include "chips/raybox/frame.h"

enum {
	RAYBOX_HORIZON = VGA_WIDTH / 2,
	RAYBOX_OVERLAY_X = 479,
	RAYBOX_OVERLAY_LINES = 65,
};

/* Where the wall may be: floor lies before it and sky after it. */
static inline struct span raybox_wall_span(const struct raybox_column *column)
{
	if (column->size >= RAYBOX_HORIZON)
		return (struct span){0, VGA_WIDTH};
	return (struct span){RAYBOX_HORIZON - column->size, RAYBOX_HORIZON + column->size + 1};
}

static inline bool raybox_columns_equal(const struct raybox_column *a,
					const struct raybox_column *b)
{
	return a->dist == b->dist && a->size == b->size && a->wall_side == b->wall_side &&
	       a->u == b->u && a->v0 == b->v0;
}

/* Rays are coarse and textures narrow, so about four lines in ten repeat the one before. */
static inline int raybox_columns_alike(const struct raybox_column *columns, int limit)
{
	int count = 1;

	while (count < limit && raybox_columns_equal(columns, &columns[count]))
		count++;
	return count;
}

/* Lines to paint, without the overlay. */
struct raybox_lines {
	const struct raybox_rom *rom;
	const struct raybox_registers *registers;
	const struct raybox_column *columns; /* one for each row */
	const struct raybox_column *before;  /* those that the rows show now, or NULL */
	int x;                               /* of the rows' first pixel */
};

typedef void raybox_paint_lines(const struct raybox_lines *lines, const struct rows *rows);
LANES_DECLARE(raybox_paint_lines, raybox_paint_lines);

/* Paints at least `span` of line y, with the debug overlay if that is on. */
void raybox_paint_line(const struct raybox_rom *rom, const struct raybox_column *column,
		       const struct raybox_registers *registers, bool debug, int y,
		       struct span span, struct line_buffer *buffer);

/* Paints the overlay's part of line y, which must be one of its lines. */
void raybox_paint_overlay(const struct raybox_pov *pov, int y, struct line_buffer *buffer);
