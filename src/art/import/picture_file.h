/* A picture file of any format, as a run of whole frames. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/problem.h"

enum {
	PICTURE_SIDE_MAX = 16384, /* a strip of 256 frames of 64 */
	PICTURE_PIXELS_MAX = 4096 * 4096,
	PICTURE_MIB_MAX = 256,
	DELAY_NONE = -1, /* a still picture's */
};

/* In this order in memory. The colour is not multiplied by the alpha. */
struct rgba {
	uint8_t red, green, blue, alpha;
};

struct bitmap {
	const struct rgba *pixels; /* borrowed */
	size_t pitch;              /* in pixels */
	int width, height;
};

struct frame_sink {
	/* The frame lasts for the call. Returns whether it wants another. */
	bool (*take)(void *user, const struct bitmap *frame, double delay_ms);
	void *user;
};

struct picture_file {
	const char *path; /* borrowed */
	uint8_t *bytes;
	size_t size;
	const struct decoder *decoder;

	/* What the file's headers say. */
	int width, height;
	int frames;
	bool frames_unread; /* an animated PNG, of which libpng gives the first frame */
};

/* One file format. Both calls return 0 or a negative errno. */
struct decoder {
	const char *signature; /* the first bytes */
	/* Fills in the size and the frames, and decodes no pixel. */
	int (*probe)(struct picture_file *picture, struct problem *problem);
	int (*decode)(struct picture_file *picture, const struct frame_sink *sink,
		      struct problem *problem);
};

extern const struct decoder gif_decoder, png_decoder;

/*
 * Reads the headers, and refuses a picture that is past the limits. Returns 0 or a negative errno.
 * Close it either way.
 */
int picture_file_open(struct picture_file *picture, const char *path, struct problem *problem);
void picture_file_close(struct picture_file *picture);

/* Gives the sink the frames, one at a time. Returns 0 or a negative errno. */
int picture_file_decode(struct picture_file *picture, const struct frame_sink *sink,
			struct problem *problem);

static inline const struct rgba *bitmap_row(const struct bitmap *bitmap, int y)
{
	return bitmap->pixels + (size_t)y * bitmap->pitch;
}
