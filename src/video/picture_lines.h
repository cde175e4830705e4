/* For the painter: any picture as scan lines. */
#pragma once

#include "chips/nyancat_paint.h"
#include "chips/raybox_paint.h"
#include "video/picture.h"

/* The result points into `buffer` or the picture. */
static inline struct scanline picture_line(const struct picture *picture, int y,
					   struct line_buffer *buffer)
{
	const struct raybox_frame *raybox = &picture->raybox;

	switch (picture->kind) {
	case PICTURE_RAYBOX:
		return raybox_paint_line(&raybox->columns[y], &raybox->registers, raybox->debug, y,
					 buffer);
	case PICTURE_NYANCAT:
		return nyancat_paint_line(&picture->nyancat, y, buffer);
	default:
		return (struct scanline){.colours = picture->canvas.pixels->colour[y],
					 .detail = {0, VGA_WIDTH}};
	}
}

/* How many lines from y on are sure to be alike. At least 1. */
static inline int picture_lines_alike(const struct picture *picture, int y)
{
	return picture->kind == PICTURE_NYANCAT ? nyancat_lines_alike(&picture->nyancat, y) : 1;
}

/* Lines from some y on, which are alike within each of two pictures. */
struct band {
	int lines;
	struct span change; /* covers the pixels that differ between the two */
};

/* `before` is NULL if nothing is known of it, else of the same kind as `after`. */
struct band picture_band(const struct picture *before, const struct picture *after, int y);
