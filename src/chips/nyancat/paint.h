/* From a nyancat frame to the colours of its lines. */
#pragma once

#include "chips/nyancat/nyancat.h"

/* The coordinate register and the two ROM stages. */
enum {
	NYANCAT_PIPELINE_DELAY = 3
};

/* Pixels to a cell, each way. */
enum {
	NYANCAT_SCALE = 8,
	NYANCAT_SCALE_ALL_ROWS = 7
};

/* Where the cells start, when each is `scale` pixels each way. */
static inline int nyancat_left(int scale)
{
	return (VGA_WIDTH - NYANCAT_CELLS * scale) / 2 + NYANCAT_PIPELINE_DELAY;
}

static inline int nyancat_top(int scale)
{
	return NYANCAT_CELLS * scale < VGA_HEIGHT ? (VGA_HEIGHT - NYANCAT_CELLS * scale) / 2 : 0;
}

/* The column of cells that pixel x shows, or -1 for none. */
static inline int nyancat_column(int scale, int x)
{
	int from_left = x - nyancat_left(scale);

	return from_left >= 0 && from_left < NYANCAT_CELLS * scale ? from_left / scale : -1;
}

/* The row of cells that line y shows, or -1 for none. */
static inline int nyancat_row(int scale, int y)
{
	int from_top = y - nyancat_top(scale);

	if (from_top < 0 || from_top >= NYANCAT_CELLS * scale)
		return -1;
	/* Dividing by a constant needs no division, which ARMv6 lacks. */
	return scale == NYANCAT_SCALE ? from_top / NYANCAT_SCALE
				      : from_top / NYANCAT_SCALE_ALL_ROWS;
}

/* Paints a whole line from one row of cells. */
typedef void nyancat_paint_cells(const struct nyancat_frame *frame, const uint8_t *cells,
				 struct line_buffer *line);
LANES_DECLARE(nyancat_paint_cells, nyancat_paint_cells);
