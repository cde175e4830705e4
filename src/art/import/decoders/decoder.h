/* What each picture format gives to picture_file.c, and what the formats share. */
#pragma once

#include <errno.h>

#include "art/import/picture_file.h"
#include "chips/vga.h"

/* What becomes of an area that a frame drew, once it has been shown. The numbers are PNG's. */
enum disposal {
	DISPOSAL_KEEP,
	DISPOSAL_CLEAR,
	DISPOSAL_RESTORE,
};

/* A decoder draws in `pixels`, which are transparent at first, as the file lies and not upright. */
struct decoding {
	struct rgba *pixels;
	struct rgba *saved, *upright; /* as large again, for an animation and for turning */
	int width, height;
	struct rect area; /* of the latest frame */
	enum disposal disposal;

	int orientation;
	frame_callback *on_frame;
	void *user;
	int frames_left;
};

/* Both calls return 0 or a negative errno, which is -EINVAL for a damaged file. */
struct decoder {
	const char *signature; /* the first bytes, with ? for any */
	int largest_square;    /* the side of a square with the most pixels allowed */
	/* Fills in what the headers say, with the size as stored, and decodes no pixel. */
	int (*probe)(struct picture_file *picture, struct problem *problem);
	/* Called only within the limits. Shows frames until none is left. */
	int (*decode)(const struct picture_file *picture, struct decoding *decoding,
		      struct problem *problem);
};

extern const struct decoder bmp_decoder, gif_decoder, jpeg_decoder, png_decoder, webp_decoder;

/*
 * Each frame of a GIF or an animated PNG draws one area over what the earlier ones left, and
 * neither library puts them together. This disposes of the last frame's area as a browser would,
 * and returns the top left of the next; or NULL, with the problem filled, if that lies outside.
 */
struct rgba *decoder_begin_frame(struct decoding *decoding, struct rect area,
				 enum disposal disposal, struct problem *problem);

/* Hands on a whole frame, which may be in a library's own memory. Returns 0. */
int decoder_show(struct decoding *decoding, const struct rgba *pixels, double delay_ms);

/* From a whole JPEG, or the EXIF chunk of another format. Returns 1 to 8, or 0 if it has none. */
int exif_orientation(const uint8_t *bytes, size_t size);

static inline uint32_t read_le32(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void write_le32(uint8_t *bytes, uint32_t value)
{
	for (int i = 0; i < 4; i++)
		bytes[i] = (uint8_t)(value >> 8 * i);
}
