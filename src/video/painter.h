/* Layouts into pixel buffers, and only where they changed. Not for threads. */
#pragma once

#include "video/layout.h"

/* Draws every pixel of `surface`, with the layout placed as layout_place() says. */
void paint_layout(const struct surface *surface, int quarter_turns, const struct layout *layout);

struct orientation {
	int quarter_turns; /* clockwise, 0..3: for a screen that is mounted turned */
	bool upright;      /* first turn a sideways picture anticlockwise, to stand it up */
};

/* The same for one whole picture. */
void paint(const struct surface *surface, struct orientation orientation,
	   const struct picture *picture);

/* Neither turns nor scales it. */
void paint_canvas(struct canvas *canvas, const struct picture *picture);

/*
 * Remembers what one buffer holds, so as to repaint only the difference. Start it as
 * {.surface = ...}, and clear `painted` whenever something else has written to the buffer.
 */
struct painter {
	struct surface surface;
	bool painted;
	struct layout layout;               /* as it lies on the surface */
	uint64_t changes[LAYOUT_TILES_MAX]; /* of each drawing */
	struct chip_frame frames[LAYOUT_PICTURES_MAX];
};

/* Covers all that painter_draw() would change. It is empty if the buffer shows this already. */
struct rect painter_damage(const struct painter *painter, int quarter_turns,
			   const struct layout *layout);

/* Leaves the buffer as paint_layout() would. */
void painter_draw(struct painter *painter, int quarter_turns, const struct layout *layout);
