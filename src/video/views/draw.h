/* Shapes on a canvas. Whatever falls outside it is cut off. */
#pragma once

#include "video/picture.h"
#include "video/surface.h"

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

void draw_fill(struct canvas *canvas, struct rect rect, uint8_t colour);

/* The ring of pixels just outside `rect`. */
void draw_frame(struct canvas *canvas, struct rect rect, uint8_t colour);

/* Ends early where it leaves `within`, which must lie on the canvas. */
void draw_line(struct canvas *canvas, struct rect within, struct point from, struct point to,
	       uint8_t colour);

/* A part of the canvas, which must lie on it, for paint(). */
struct surface canvas_part(struct canvas *canvas, struct rect part);
