/* Shapes on a drawing. Whatever falls outside its clip is cut off. */
#pragma once

#include "video/layout.h"

/* From levels of 0..3. */
#define INK(red, green, blue) ((red) | (green) << 2 | (blue) << 4)

enum {
	INK_BLACK = INK(0, 0, 0),
	INK_DARK = INK(1, 1, 1),
	INK_GREY = INK(2, 2, 2),
	INK_WHITE = INK(3, 3, 3),
	INK_YELLOW = INK(3, 3, 0),
	INK_ORANGE = INK(3, 2, 0),
	INK_GREEN = INK(1, 3, 1),
	INK_CYAN = INK(1, 3, 3),
};

/* Starts to draw `part` afresh: makes it black, makes it the clip, and records the change. */
void draw_begin(struct drawing *drawing, struct rect part);

static inline uint8_t *drawing_pixel(const struct drawing *drawing, int x, int y)
{
	return (uint8_t *)surface_row(&drawing->surface, y) + x;
}

void draw_fill(struct drawing *drawing, struct rect rect, uint8_t colour);

/* The ring of pixels just outside `rect`. */
void draw_frame(struct drawing *drawing, struct rect rect, uint8_t colour);

/* Ends early where it leaves `within`. */
void draw_line(struct drawing *drawing, struct rect within, struct point from, struct point to,
	       uint8_t colour);

/* With `margin` more on every side. */
static inline struct rect rect_grown(struct rect rect, int margin)
{
	return (struct rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
			     rect.height + 2 * margin};
}
