/* Colours that we draw ourselves, of any size, with a record of where they last changed. */
#pragma once

#include "video/surface.h"

enum {
	DRAWING_RECORD = 32
};

struct drawing {
	struct surface surface; /* PIXEL_COLOUR */
	uint64_t changes;       /* so far */
	struct rect changed[DRAWING_RECORD];
};

static inline struct rect drawing_bounds(const struct drawing *drawing)
{
	return (struct rect){0, 0, drawing->surface.width, drawing->surface.height};
}

/* Painters copy only what has been touched, so call this for whatever you draw. */
static inline void drawing_touch(struct drawing *drawing, struct rect part)
{
	drawing->changed[drawing->changes++ % DRAWING_RECORD] = part;
}
