/* One view as designed and as fabricated, upright and labelled, on a 640x480 drawing. */
#pragma once

#include "video/views/draw.h"
#include "video/views/font.h"

enum {
	INK_DESIGNED = INK_GREEN,
	INK_FABRICATED = INK_ORANGE,
};

/* Draws all that stays the same. */
void compare_draw_labels(struct drawing *drawing, struct font *font);

void compare_draw_views(const struct surface *surface, const struct picture *design,
			const struct picture *silicon);
