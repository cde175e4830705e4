/* A frame of any size into the chip's 64x64 cells. */
#pragma once

#include "art/import/decoder.h"
#include "chips/nyancat/nyancat.h"
#include "video/surface.h"

enum {
	/* At the chip's scale of 8, the other rows are below the screen. */
	FIT_VISIBLE_ROWS = VGA_HEIGHT / 8,
};

enum fit_mode {
	FIT_PAD,     /* all of it, in proportion; small pictures grow by whole numbers only */
	FIT_CROP,    /* its middle square */
	FIT_STRETCH, /* all of it, out of proportion */
};

struct rgb_image {
	uint8_t cells[NYANCAT_CELLS][NYANCAT_CELLS][3]; /* [row][column][red, green, blue] */
};

struct fit {
	int block;        /* the side of one of the artist's pixels, in the file's pixels */
	struct rect from; /* in blocks */
	struct rect to;   /* in cells */
};

/*
 * Undoes a whole-number enlargement: returns the largest divisor of `block` for which the frame is
 * squares of one colour. Start with 0, and pass each result on to the next frame.
 */
int fit_find_block(const struct bitmap *frame, int block);

struct fit fit_plan(int width, int height, int block, enum fit_mode mode);

/* `background` goes around the frame and behind it. Returns whether any shows through. */
bool fit_frame(const struct fit *fit, const struct bitmap *frame, const uint8_t background[3],
	       struct rgb_image *image);
