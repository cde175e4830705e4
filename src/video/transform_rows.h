/* For transform.c: its inner loops. */
#pragma once

#include "chips/scanline.h"

enum {
	TRANSPOSE_TILE = 16
};

/* Copies `count` lines, a multiple of 16, to columns[x][at], columns[x][at + 1], ... */
typedef void rows_transpose(const struct line_buffer *lines, int count, int at,
			    uint8_t (*columns)[VGA_HEIGHT]);
LANES_DECLARE(rows_transpose, rows_transpose);

enum {
	STRETCH_WINDOW_MIN = 16
};

/* The most that one shuffle can pick from. */
#define STRETCH_WINDOW(lanes) ((lanes) == LANES_MAX ? LANES_MAX : STRETCH_WINDOW_MIN)

/* Up to a window's width of a scaled row, all picked from one window of the source row. */
struct stretch_step {
	uint16_t from, to;
};

/*
 * `picks` has a window's width for each step. A step writes all of
 * it; the next covers any excess.
 */
typedef void rows_stretch(const uint8_t *from, uint8_t *to, const struct stretch_step *steps,
			  const uint8_t *picks, int count);
LANES_DECLARE(rows_stretch, rows_stretch);
