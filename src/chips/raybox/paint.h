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

/* Paints a line without the overlay, from pixel x on, to each of the rows. */
typedef void raybox_paint_column(const struct raybox_rom *rom, const struct raybox_column *column,
				 const struct raybox_registers *registers, int x,
				 const struct rows *rows);
LANES_DECLARE(raybox_paint_column, raybox_paint_column);

/* Paints all of line y, with the debug overlay if that is on. */
void raybox_paint_line(const struct raybox_rom *rom, const struct raybox_column *column,
		       const struct raybox_registers *registers, bool debug, int y,
		       struct line_buffer *buffer);

/* Paints the overlay's part of line y, which must be one of its lines. */
void raybox_paint_overlay(const struct raybox_pov *pov, int y, struct line_buffer *buffer);
