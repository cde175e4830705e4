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

struct frame_sink {
	/* The frame lasts for the call. Returns whether it wants another. */
	bool (*take)(void *user, const struct bitmap *frame, double delay_ms);
	void *user;
};

struct picture_file {
	const char *path; /* borrowed */
	uint8_t *bytes;   /* a private copy */
	size_t size;
	const struct decoder *decoder;

	/* What the file's headers say. */
	int width, height;             /* upright */
	int coded_width, coded_height; /* as stored */
	int orientation;               /* as in EXIF; 0 and 1 are upright */
	int frames;                    /* at most; the last may prove damaged */
	bool is_animation;

	/* Set this before decoding, or a large photograph comes at a half to an eighth of its size.
	 */
	bool full_size;
	/* Set by decoding: the file was damaged after a whole frame. */
	bool cut_short;
};

/*
 * Reads the headers, and refuses a picture that is past the limits. Returns 0 or a negative errno.
 * Close it either way.
 */
int picture_file_open(struct picture_file *picture, const char *path, struct problem *problem);
void picture_file_close(struct picture_file *picture);

/* Gives the sink one whole frame or more, upright. Returns 0 or a negative errno. */
int picture_file_decode(struct picture_file *picture, const struct frame_sink *sink,
			struct problem *problem);

bool picture_file_is_still_png(const struct picture_file *picture);
