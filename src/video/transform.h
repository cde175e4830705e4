/* For the painter: pictures that are turned or scaled. */
#pragma once

#include "video/picture.h"

struct transform {
	int turns;        /* clockwise */
	struct rect area; /* where the turned picture goes */
};

/* Covers the surface's pixels that show `part` of the picture. */
struct rect transform_rect(struct transform transform, struct rect part);

/* Draws `region` of the surface, in black where it lies outside the area. */
void transform_draw(struct transform transform, const struct picture *picture,
		    const struct surface *surface, struct rect region);
