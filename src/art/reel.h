/* A ROM together with room for its images, which is what every reader fills. */
#pragma once

#include "chips/nyancat/nyancat.h"

enum {
	REEL_IMAGE_CELLS = NYANCAT_CELLS * NYANCAT_CELLS,
};

struct reel {
	struct nyancat_rom rom; /* first, so that a pointer to it is one to the reel */
	struct nyancat_image images[NYANCAT_IMAGES_MAX];
};

/* Has no images, a black palette and the stock frame time. Returns NULL without memory. */
struct reel *reel_new(void);
void reel_free(struct reel *reel);
