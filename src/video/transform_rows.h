/* For transform.c: its inner loops. */
#pragma once

#include "chips/scanline.h"

enum {
	TRANSPOSE_LINES = 16
};

/* Copies 16 lines to columns[x][y .. y + 15]. */
typedef void rows_transpose(const struct line_buffer lines[TRANSPOSE_LINES], int y,
			    uint8_t (*columns)[VGA_HEIGHT]);
LANES_DECLARE(rows_transpose, rows_transpose);

/* Up to 16 pixels of a scaled row, all picked from one window of 16 in the source row. */
struct stretch_step {
	uint16_t from, to;
	uint8_t pick[16];
};

/* Each step may write all 16 pixels; the next covers any excess. */
typedef void rows_stretch(const uint8_t *from, uint8_t *to, const struct stretch_step *steps,
			  int count);
LANES_DECLARE(rows_stretch, rows_stretch);
