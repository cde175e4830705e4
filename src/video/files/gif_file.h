/* A run of pictures as an animated GIF that loops. It appears whole or not at all. */
#pragma once

#include <stdint.h>

#include "base/problem.h"
#include "video/surface.h"

/* Browsers show a frame that asks for less for 100 ms. Keep to this or more. */
#define GIF_FRAME_NS_MIN UINT64_C(20000000)

struct gif_file;

/* On success, end with gif_file_destroy(). All return 0 or a negative errno. */
int gif_file_open(const char *path, int width, int height, struct gif_file **result,
		  struct problem *problem);

/*
 * Copies a PIXEL_COLOUR surface of the file's size, to be shown for `ns`. A GIF counts in
 * hundredths of a second; the rounding does not add up. Only what changed is stored, and a repeated
 * picture lengthens the one before it.
 */
int gif_file_add(struct gif_file *gif, const struct surface *surface, uint64_t ns,
		 struct problem *problem);

/* Call it once, after one picture or more. Without it, nothing is left behind. */
int gif_file_commit(struct gif_file *gif, struct problem *problem);

void gif_file_destroy(struct gif_file *gif);
