/* Full colour into 16 of the chip's 64. */
#pragma once

#include "art/animation.h"
#include "art/import/fit.h"

struct palette_report {
	bool rounded; /* some colour was not one of the 64 */
	int wanted;   /* how many of the 64 the pictures would use */
};

/*
 * Whether the cells were chosen for the chip: each is transparent or exactly one of its colours,
 * and they use its middle levels or are dithered.
 */
bool palette_is_chip_art(const struct rgba_image *images, int count);

/* Adds a fixed pattern that mixes neighbouring colours. Being fixed, it does not flicker. */
void palette_dither(struct rgba_image *image);

/* Fills the buffer's images, and one palette for them all, with the commonest colour first. */
struct palette_report palette_reduce(const struct rgba_image *images, int count,
				     struct rom_buffer *buffer);
