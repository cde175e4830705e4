/* Colours that we draw ourselves, of any size, with a record of where they last changed. */
#pragma once

#include "video/surface.h"

enum {
	DRAWING_RECORD = 32
};

struct drawing {
	struct surface surface; /* PIXEL_COLOUR */
	size_t capacity;        /* bytes that drawing_resize() has allocated */
	struct rect clip;       /* what is being drawn: nothing lands outside it */
	uint64_t changes;       /* so far */
	struct rect changed[DRAWING_RECORD];
};

/*
 * For a drawing that owns its pixels, and starts as all zero. Draw all of it afterwards. It never
 * gives memory back before drawing_free(). Returns false, and leaves it empty, if it has no pixels.
 */
bool drawing_resize(struct drawing *drawing, int width, int height);

/* It may be resized again. Its count of changes goes on, as painters may still hold it. */
void drawing_free(struct drawing *drawing);

static inline struct rect drawing_bounds(const struct drawing *drawing)
{
	return (struct rect){0, 0, drawing->surface.width, drawing->surface.height};
}

/* Painters copy only what has been touched, so call this for whatever you draw. */
static inline void drawing_touch(struct drawing *drawing, struct rect part)
{
	drawing->changed[drawing->changes++ % DRAWING_RECORD] = part;
}
