/* Picture files, one after another and cut up if they are sprite sheets, as one run of frames. */
#pragma once

#include "art/import/source.h"

enum {
	FOOTAGE_MEGAPIXELS_MAX = 600, /* above 256 frames of 1920x1080 */
};

struct footage {
	const struct source *sources; /* borrowed */
	int source_count;
	int columns, rows; /* of frames in each picture */
	int width, height; /* of a frame */
	int frames;
};

/*
 * Checks that the pictures go together and are within the limits, decoding nothing. With 0
 * columns, a lone PNG that can only be a strip of squares is one. Returns 0 or a negative errno.
 */
int footage_plan(struct footage *footage, const struct source *sources, int count, int columns,
		 int rows, struct problem *problem);

/* Gives the sink no more than `frames` frames. Returns 0 or a negative errno. */
int footage_play(const struct footage *footage, const struct frame_sink *sink,
		 struct problem *problem);
