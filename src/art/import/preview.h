/* What a ROM holds, as a picture to look at. */
#pragma once

#include "art/world.h"
#include "chips/nyancat/nyancat.h"

/* A .gif plays the frames; a .png has them side by side. Returns 0 or a negative errno. */
int preview_write(const char *path, const struct nyancat_rom *rom, struct problem *problem);

/* A PNG of the plan, the view from the start, and each wall. Returns 0 or a negative errno. */
int preview_write_world(const char *path, const struct world *world, struct problem *problem);
