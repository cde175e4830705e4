#pragma once

#include "chips/pixels.h"

/* Borrowed memory to draw into. Painters never read it, and write pixels in ascending order. */
struct surface {
	void *pixels;
	size_t pitch; /* bytes from one row to the next */
	int width, height;
	enum pixel_format format;
};

static inline void *surface_row(const struct surface *surface, int y)
{
	return (char *)surface->pixels + (size_t)y * surface->pitch;
}
