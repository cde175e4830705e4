#pragma once

#include <stdbool.h>
#include <stddef.h>

enum pixel_format {
	PIXEL_COLOUR, /* a byte holding the six-bit colour */
	PIXEL_RGB565,
	PIXEL_XRGB8888,
	PIXEL_XBGR8888,
};

enum {
	SURFACE_SIDE_MAX = 8192
};

/* Borrowed memory to draw into. Painters never read it, and write pixels in ascending order. */
struct surface {
	void *pixels;
	size_t pitch; /* bytes from one row to the next */
	int width, height;
	enum pixel_format format;
};

struct rect {
	int x, y, width, height;
};

static inline bool rect_is_empty(struct rect rect)
{
	return rect.width <= 0 || rect.height <= 0;
}

static inline size_t pixel_format_bytes(enum pixel_format format)
{
	return format == PIXEL_COLOUR ? 1 : format == PIXEL_RGB565 ? 2 : 4;
}

static inline void *surface_row(const struct surface *surface, int y)
{
	return (char *)surface->pixels + (size_t)y * surface->pitch;
}
