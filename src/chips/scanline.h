/* One visible line as a chip paints it: flat colour, detail, flat colour. */
#pragma once

#include <string.h>

#include "chips/lanes.h"
#include "chips/vga.h"

struct scanline {
	const uint8_t *colours; /* by x, and good only within `detail` */
	struct span detail;
	uint8_t left, right; /* the colours before and after it */
};

/* Room for a scanline's detail. */
struct line_buffer {
	_Alignas(LANES_MAX) uint8_t colours[VGA_WIDTH];
};

/* Writes the flat ends too, so that all of `buffer`, which holds the line's detail, is good. */
static inline struct scanline scanline_expand(struct scanline line, struct line_buffer *buffer)
{
	memset(buffer->colours, line.left, (size_t)line.detail.from);
	memset(buffer->colours + line.detail.to, line.right, (size_t)(VGA_WIDTH - line.detail.to));
	line.detail = (struct span){0, VGA_WIDTH};
	return line;
}
