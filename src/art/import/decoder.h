/* Picture files as runs of whole frames. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/problem.h"

enum {
	DECODER_SIDE_MAX = 16384, /* a strip of 256 frames of 64 */
	DECODER_PIXELS_MAX = 4096 * 4096,
};

/* Borrowed pixels, each red, green, blue and alpha in that order in memory. */
struct bitmap {
	const uint8_t (*pixels)[4];
	size_t pitch; /* in pixels */
	int width, height;
};

/* What a file says of itself, with none of its pixels decoded. */
struct survey {
	int width, height;
	int frames;         /* counted no further than one past NYANCAT_IMAGES_MAX */
	uint64_t pixels;    /* the work in all those frames */
	bool frames_unread; /* an animated PNG, of which libpng gives the first frame */
};

enum {
	DELAY_NONE = -1,
};

struct frame_sink {
	/* Returns whether it wants another frame. */
	bool (*take)(void *user, const struct bitmap *frame, int delay_ms);
	void *user;
};

/* Both read from the start of the stream, and return 0 or a negative errno. */
struct decoder {
	int (*survey)(FILE *stream, struct survey *survey, struct problem *problem);
	/* `survey` is this file's, and has passed the limits. */
	int (*decode)(FILE *stream, const struct survey *survey, const struct frame_sink *sink,
		      struct problem *problem);
};

extern const struct decoder gif_decoder, png_decoder;
