/* A picture of any size into 64x64 cells. */
#pragma once

#include "art/import/picture_file.h"
#include "video/surface.h"

enum {
	FIT_CELLS = 64, /* each way */
};

enum fit_mode {
	FIT_PAD,     /* all of it, in proportion; small pictures grow by whole numbers only */
	FIT_CROP,    /* its middle square */
	FIT_STRETCH, /* all of it, out of proportion */
	FIT_CONTAIN, /* like FIT_PAD, but small pictures grow until they meet the edges */
};

struct rgba_image {
	struct rgba cells[FIT_CELLS][FIT_CELLS]; /* [row][column] */
};

struct fit {
	int block;        /* the side of one of the artist's pixels, in the file's pixels */
	struct rect from; /* in blocks */
	struct rect to;   /* in cells */
};

/*
 * Finds how far pixel art was enlarged: returns the largest divisor of `block` for which the frame
 * is squares of one colour. Start with 0, and pass each result on to the next frame.
 */
int fit_find_block(const struct bitmap *frame, int block);

/* FIT_PAD and FIT_CONTAIN keep the picture within the top `rows` rows. */
struct fit fit_plan(const struct bitmap *frame, int block, enum fit_mode mode, int rows);

/* Cells outside `fit->to` become transparent. */
void fit_frame(const struct fit *fit, const struct bitmap *frame, struct rgba_image *image);

/* Whether any cell in `area` is less than opaque. */
bool fit_has_transparency(const struct rgba_image *image, struct rect area);

/*
 * A drawing of thin lines shrinks to cells that are nearly transparent. If none is even half
 * opaque, this scales them up until one is fully so. Returns whether it did.
 */
bool fit_strengthen(struct rgba_image *images, int count);

/*
 * The same for an opaque picture. If it has a drawing in `area` that rounding would turn into one
 * plain colour, this stretches its contrast. Returns whether it did.
 */
bool fit_stretch_contrast(struct rgba_image *images, int count, struct rect area);

/* Returns a 0xRRGGBB that the outline of what is in `area` stands out from: black, if that does. */
uint32_t fit_choose_background(const struct rgba_image *images, int count, struct rect area);

/* Makes every cell opaque, by laying it over 0xRRGGBB. */
void fit_fill_background(struct rgba_image *image, uint32_t background);
