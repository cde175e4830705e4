#include "video/drawing.h"

#include <sys/mman.h>

/* Mapped, as a megabyte that came and went with a mode would leave the heap that much larger. */
bool drawing_resize(struct drawing *drawing, int width, int height)
{
	size_t size = width > 0 && height > 0 ? (size_t)width * (size_t)height : 0;
	void *pixels = drawing->surface.pixels;

	if (size > drawing->capacity) {
		drawing_free(drawing);
		pixels = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			      0);
		pixels = pixels == MAP_FAILED ? NULL : pixels;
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
	if (drawing->capacity)
		munmap(drawing->surface.pixels, drawing->capacity);
	drawing->surface = (struct surface){0};
	drawing->capacity = 0;
}
