/* The chip shows each of its 256 images for one and the same time. This fits any delays to that. */
#pragma once

#include <stdio.h>

#include "art/animation.h"
#include "art/import/picture_file.h"

struct timing {
	int frames;                           /* of the source */
	double delays_ms[PICTURE_FRAMES_MAX]; /* of each, which timing_plan() may shorten */

	int image_ms;
	int repeats[PICTURE_FRAMES_MAX]; /* how many images show each frame; 0 drops it */
};

/*
 * Fills in the second half, and says on `notes` what that changes. `images` and `image_ms` are what
 * the user asked for, or 0. With `image_ms` alone each frame shows once, so all must fit the chip.
 */
void timing_plan(struct timing *timing, int images, int image_ms, FILE *notes);

/* Closes up an array of the source's frames, without those that are dropped. Returns how many. */
int timing_drop_frames(const struct timing *timing, void *frames, size_t frame_size);

/* Repeats the frames that were kept, which the buffer holds, and sets its frame time. */
void timing_repeat_frames(const struct timing *timing, struct rom_buffer *buffer);
