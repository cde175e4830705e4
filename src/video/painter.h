/*
 * Pictures into pixel buffers: turned, scaled with sharp pixels,
 * centred, and only where changed.
 */
#pragma once

#include "video/picture.h"
#include "video/surface.h"

struct orientation {
	int quarter_turns; /* clockwise, 0..3: for a screen that is mounted turned */
	bool upright;      /* first turn a sideways picture anticlockwise, to stand it up */
};

/* The clockwise quarter turns that `picture` gets in all, 0..3. Odd makes it 480x640. */
int orientation_turns(struct orientation orientation, const struct picture *picture);

/* Where the turned picture goes on a surface: as large as fits, centred, aspect kept. */
struct rect orientation_fit(struct orientation orientation, const struct picture *picture,
			    int width, int height);

/* Draws every pixel of `surface`: the picture, and black around it. Not for use from threads. */
void paint(const struct surface *surface, struct orientation orientation,
	   const struct picture *picture);

/* Neither turns nor scales it. */
void paint_canvas(struct canvas *canvas, const struct picture *picture);

/*
 * Remembers what one buffer holds, so as to repaint only the difference. It allocates nothing.
 * Start it as {.surface = ...}, and again whenever something else has written to the buffer.
 */
struct painter {
	struct surface surface;
	bool painted;
	const struct frame_type *type;
	uint64_t generation;
	int turns;
	struct chip_frame frame;
};

/* Covers all that painter_draw() would change. It is empty if the buffer shows this already. */
struct rect painter_damage(const struct painter *painter, struct orientation orientation,
			   const struct picture *picture);

/* Leaves the buffer as paint() would. */
void painter_draw(struct painter *painter, struct orientation orientation,
		  const struct picture *picture);
