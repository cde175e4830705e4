/*
 * Gets a part of a picture to a rectangle of a surface, turned, and scaled with sharp pixels. The
 * rectangle must lie within the surface, and only bars are drawn outside it. Not for threads.
 */
#pragma once

#include "video/picture.h"

struct transform {
	struct rect source; /* the part of the picture that shows, before it is turned */
	int turns;          /* clockwise */
	struct rect area;   /* where that goes on the surface */
};

/* Covers the surface's pixels that show `part` of the picture. It is all zero if none does. */
struct rect transform_rect(struct transform transform, struct rect part);

/* Draws as much of the area as lies in `region` of the surface. */
void transform_draw(struct transform transform, const struct picture *picture,
		    const struct surface *surface, struct rect region);

/*
 * Draws the whole surface in one pass, with black bars beside the area. That takes vectors, and a
 * scaled or turned picture that leaves room only at its sides. Otherwise it returns false.
 */
bool transform_draw_between_bars(struct transform transform, const struct picture *picture,
				 const struct surface *surface);

/* Makes an area that shows `before` show `after`, a picture of the same type. */
void transform_update(struct transform transform, const struct picture *before,
		      const struct picture *after, const struct surface *surface);

void surface_fill(const struct surface *surface, struct rect area, uint8_t colour);

/* Copies `part` of a PIXEL_COLOUR surface of any size, pixel for pixel, with its corner at `to`. */
void surface_copy(const struct surface *surface, struct point to, const struct surface *colours,
		  struct rect part);
