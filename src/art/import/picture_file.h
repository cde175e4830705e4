/* A picture file of any format, as a run of whole frames. */
#pragma once

#include "art/import/bitmap.h"
#include "base/problem.h"

enum {
	PICTURE_SIDE_MAX = 16384, /* a strip of 256 frames of 64 */
	PICTURE_FRAMES_MAX = 4096,
	PICTURE_MIB_MAX = 256,
	DELAY_NONE = -1, /* a still picture's */
};

struct picture_file {
	const char *path; /* borrowed */
	uint8_t *bytes;   /* a private copy */
	size_t size;
	const struct decoder *decoder;

	int width, height; /* upright, once the file is open */
	int orientation;   /* as in EXIF; 0 and 1 are upright */
	int frames;        /* at most, as the last may prove damaged; lower it to decode fewer */
	bool is_animation;
	bool may_shrink; /* a large photograph comes at a half to an eighth; clear it to get all */
	bool cut_short;  /* the file is damaged after a whole frame */
};

/* Reads the headers and checks the limits. Returns 0 or a negative errno. Close it either way. */
int picture_file_open(struct picture_file *picture, const char *path, struct problem *problem);
void picture_file_close(struct picture_file *picture);

/* The frame is upright, and lasts for the call. */
typedef void frame_callback(void *user, const struct bitmap *frame, double delay_ms);

/* Calls back with one whole frame or more. Returns 0 or a negative errno. */
int picture_file_decode(struct picture_file *picture, frame_callback *on_frame, void *user,
			struct problem *problem);

bool picture_file_is_still_png(const struct picture_file *picture);
