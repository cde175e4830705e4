#include "video/views/draw.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

void draw_begin(struct drawing *drawing, struct rect part)
{
	drawing->clip = rect_intersection(part, drawing_bounds(drawing));
	drawing_touch(drawing, drawing->clip);
	draw_fill(drawing, part, INK_BLACK);
}

void draw_fill(struct drawing *drawing, struct rect rect, uint8_t colour)
{
	rect = rect_intersection(rect, drawing->clip);

	uint8_t *row = drawing_pixel(drawing, rect.x, rect.y);
	for (int y = 0; y < rect.height; y++, row += drawing->surface.pitch)
		if (rect.width == 1)
			*row = colour;
		else
			memset(row, colour, (size_t)rect.width);
}

void draw_frame(struct drawing *drawing, struct rect rect, uint8_t colour)
{
	draw_fill(drawing, (struct rect){rect.x - 1, rect.y - 1, rect.width + 2, 1}, colour);
	draw_fill(drawing, (struct rect){rect.x - 1, rect.y + rect.height, rect.width + 2, 1},
		  colour);
	draw_fill(drawing, (struct rect){rect.x - 1, rect.y, 1, rect.height}, colour);
	draw_fill(drawing, (struct rect){rect.x + rect.width, rect.y, 1, rect.height}, colour);
}

static bool contains(struct rect rect, struct point point)
{
	return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
	       point.y < rect.y + rect.height;
}

/* Bresenham's method. */
void draw_line(struct drawing *drawing, struct rect within, struct point from, struct point to,
	       uint8_t colour)
{
	int across = abs(to.x - from.x), down = abs(to.y - from.y);
	int error = across - down;
	struct rect seen = rect_intersection(within, drawing->clip);
	bool is_whole = contains(seen, from) && contains(seen, to);
	struct point step = {to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};
	uint8_t *pixels = drawing->surface.pixels;
	ptrdiff_t pitch = (ptrdiff_t)drawing->surface.pitch;

	for (int left = int_max(across, down); left >= 0 && (is_whole || contains(within, from));
	     left--) {
		int doubled = 2 * error;

		if (is_whole || contains(seen, from))
			pixels[from.y * pitch + from.x] = colour;
		if (doubled > -down) {
			error -= down;
			from.x += step.x;
		}
		if (doubled < across) {
			error += across;
			from.y += step.y;
		}
	}
}
