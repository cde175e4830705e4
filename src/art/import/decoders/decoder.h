/* What each picture format gives to picture_file.c. */
#pragma once

#include <errno.h>

#include "art/import/picture_file.h"

/* Both calls return 0 or a negative errno, which is -EINVAL for a damaged file. */
struct decoder {
	const char *signature; /* the first bytes, with ? for any */
	int largest_square;    /* the side of a square with the most pixels allowed */
	/* Fills in the coded size, the frames and any orientation, and decodes no pixel. */
	int (*probe)(struct picture_file *picture, struct problem *problem);
	/* Called only within the limits. Gives frames as they are coded, not turned. */
	int (*decode)(const struct picture_file *picture, const struct frame_sink *sink,
		      struct problem *problem);
};

extern const struct decoder bmp_decoder, gif_decoder, jpeg_decoder, png_decoder, webp_decoder;

/* From a whole JPEG, or the EXIF chunk of another format. Returns 1 to 8, or 0 if it has none. */
int exif_orientation(const uint8_t *bytes, size_t size);

/* Copies a frame into `pixels`, turned and mirrored as the orientation says. */
struct bitmap exif_turn(const struct bitmap *frame, int orientation, struct rgba *pixels);

/* By how much a lossy picture may shrink as it is decoded, which is far quicker: 1, 2, 4 or 8. */
int decoder_shrink(const struct picture_file *picture);

static inline void sink_take_still(const struct frame_sink *sink, const struct rgba *pixels,
				   int width, int height)
{
	struct bitmap frame = bitmap_of(pixels, width, height);

	sink->take(sink->user, &frame, DELAY_NONE);
}

static inline uint32_t read_le32(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void write_le32(uint8_t *bytes, uint32_t value)
{
	for (int i = 0; i < 4; i++)
		bytes[i] = (uint8_t)(value >> 8 * i);
}

static inline int decoder_out_of_memory(struct problem *problem)
{
	return problem_set(problem, -ENOMEM, "out of memory");
}
