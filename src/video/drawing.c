#include "video/drawing.h"

#include <stdlib.h>

bool drawing_resize(struct drawing *drawing, int width, int height)
{
	size_t size = width > 0 && height > 0 ? (size_t)width * (size_t)height : 0;
	void *pixels = drawing->surface.pixels;

	if (size > drawing->capacity) {
		free(pixels);
		pixels = malloc(size);
		drawing->capacity = pixels ? size : 0;
	}
	if (!pixels || size == 0)
		width = height = 0;
	drawing->surface = (struct surface){pixels, (size_t)width, width, height, PIXEL_COLOUR};
	drawing->clip = (struct rect){0};
	return width > 0;
}

void drawing_free(struct drawing *drawing)
{
	free(drawing->surface.pixels);
	drawing->surface = (struct surface){0};
	drawing->capacity = 0;
}
