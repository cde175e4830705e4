#include "video/views/draw.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

void draw_fill(struct canvas *canvas, struct rect rect, uint8_t colour)
{
	int left = int_max(rect.x, 0), right = int_min(rect.x + rect.width, VGA_WIDTH);
	int top = int_max(rect.y, 0), bottom = int_min(rect.y + rect.height, VGA_HEIGHT);

	for (int y = top; y < bottom && left < right; y++)
		memset(&canvas->colour[y][left], colour, (size_t)(right - left));
}

void draw_frame(struct canvas *canvas, struct rect rect, uint8_t colour)
{
	draw_fill(canvas, (struct rect){rect.x - 1, rect.y - 1, rect.width + 2, 1}, colour);
	draw_fill(canvas, (struct rect){rect.x - 1, rect.y + rect.height, rect.width + 2, 1},
		  colour);
	draw_fill(canvas, (struct rect){rect.x - 1, rect.y, 1, rect.height}, colour);
	draw_fill(canvas, (struct rect){rect.x + rect.width, rect.y, 1, rect.height}, colour);
}

static bool contains(struct rect rect, struct point point)
{
	return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
	       point.y < rect.y + rect.height;
}

/* Bresenham's method. */
void draw_line(struct canvas *canvas, struct rect within, struct point from, struct point to,
	       uint8_t colour)
{
	int across = abs(to.x - from.x), down = abs(to.y - from.y);
	int error = across - down;
	struct point step = {to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};

	for (int left = int_max(across, down); left >= 0 && contains(within, from); left--) {
		int doubled = 2 * error;

		canvas->colour[from.y][from.x] = colour;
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

struct surface canvas_part(struct canvas *canvas, struct rect part)
{
	return (struct surface){(uint8_t *)canvas->colour + (size_t)part.y * VGA_WIDTH + part.x,
				VGA_WIDTH, part.width, part.height, PIXEL_COLOUR};
}
