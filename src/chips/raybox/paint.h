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

/* Covers the pixels that differ between two columns' lines, if the registers paint alike. */
static inline struct span raybox_column_change(const struct raybox_column *before,
					       const struct raybox_column *after)
{
	if (memcmp(before, after, sizeof(*after)) == 0)
		return (struct span){0, 0};
	return raybox_wall_span(before->size > after->size ? before : after);
}

/* Paints the wall and a little to each side of it, and returns how much. */
typedef struct span raybox_paint_wall(const struct raybox_rom *rom,
				      const struct raybox_column *column,
				      const struct raybox_registers *registers,
				      struct line_buffer *buffer);
LANES_DECLARE(raybox_paint_wall, raybox_paint_wall);

/*
 * Paints a frame's `lines` straight to pixels, without the overlay. With `before`, the columns that
 * the rows hold now, it writes only what differs.
 */
typedef void raybox_paint_rows(struct rows rows, struct span lines,
			       const struct raybox_frame *frame,
			       const struct raybox_column *before);
LANES_DECLARE(raybox_paint_rows, raybox_paint_rows);

void raybox_paint_overlay(const struct raybox_pov *pov, int y, struct line_buffer *buffer);

/* Paints all of line y, with the debug overlay if that is on. The result points into `buffer`. */
struct scanline raybox_paint_line(const struct raybox_rom *rom, const struct raybox_column *column,
				  const struct raybox_registers *registers, bool debug, int y,
				  struct line_buffer *buffer);
