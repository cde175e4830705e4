/* Lettering for our own views: ASCII, five dots wide, capitals seven high, tails two below. */
#pragma once

#include "base/util.h"
#include "video/picture.h"

enum {
	FONT_ADVANCE = 6,
	FONT_HEIGHT = 9,
	FONT_LINE_MAX = VGA_WIDTH / FONT_ADVANCE,
};

enum font_align {
	FONT_LEFT,
	FONT_CENTRE,
	FONT_RIGHT,
};

struct font_style {
	uint8_t colour;
	int size; /* pixels a dot, 1..3 */
	enum font_align align;
};

/* One line with its top at `y`. Letters that would cross the canvas's edge are left out. */
PRINTF_LIKE(5)
void font_print(struct canvas *canvas, int x, int y, struct font_style style, const char *format,
		...);
