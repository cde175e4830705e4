/* JPEG, through libjpeg-turbo. */
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

#include "art/import/decoders/decoder.h"

static int damaged(tjhandle jpeg, struct problem *problem)
{
	return problem_set(problem, -EINVAL, "cannot read this JPEG: %s", tjGetErrorStr2(jpeg));
}

static int probe_jpeg(struct picture_file *picture, struct problem *problem)
{
	tjhandle jpeg = tjInitDecompress();
	int sampling, space, result = 0;

	if (!jpeg)
		return problem_set(problem, -ENOMEM, "out of memory");
	/* This also fails for a warning, and for unusual sampling that it decodes all the same. */
	tjDecompressHeader3(jpeg, picture->bytes, picture->size, &picture->width, &picture->height,
			    &sampling, &space);
	if (picture->width == 0)
		result = damaged(jpeg, problem);
	tjDestroy(jpeg);
	picture->may_shrink = true;
	picture->orientation = exif_orientation(picture->bytes, picture->size);
	return result;
}

/* Adobe's programs, where such files come from, store each ink as 255 less its amount. */
static void cmyk_to_rgb(struct rgba *pixels, int count)
{
	for (struct rgba *inks = pixels; inks < pixels + count; inks++)
		*inks = (struct rgba){(uint8_t)(inks->red * inks->alpha / 255),
				      (uint8_t)(inks->green * inks->alpha / 255),
				      (uint8_t)(inks->blue * inks->alpha / 255), 255};
}

/* The library warns alike of missing data, which it paints grey, and of these, which lose none. */
static bool is_harmless(const char *message)
{
	static const char *const oddities[] = {"extraneous bytes", "unknown JFIF revision",
					       "Unknown Adobe", "Invalid SOS parameters"};

	for (size_t i = 0; i < COUNT_OF(oddities); i++)
		if (strstr(message, oddities[i]))
			return true;
	return false;
}

static int decompress(tjhandle jpeg, const uint8_t *bytes, size_t size, struct decoding *decoding,
		      struct problem *problem)
{
	int width, height, sampling, space = TJCS_RGB;

	tjDecompressHeader3(jpeg, bytes, size, &width, &height, &sampling, &space);

	bool is_cmyk = space == TJCS_CMYK || space == TJCS_YCCK;
	if (tjDecompress2(jpeg, bytes, size, (uint8_t *)decoding->pixels, decoding->width, 0,
			  decoding->height, is_cmyk ? TJPF_CMYK : TJPF_RGBA,
			  TJFLAG_LIMITSCANS) < 0 &&
	    !is_harmless(tjGetErrorStr2(jpeg)))
		return damaged(jpeg, problem);
	if (is_cmyk)
		cmyk_to_rgb(decoding->pixels, decoding->width * decoding->height);
	return decoder_show(decoding, decoding->pixels, DELAY_NONE);
}

/* With an end marker added, a file that lacks only that one reads cleanly. */
static int decode_jpeg(const struct picture_file *picture, struct decoding *decoding,
		       struct problem *problem)
{
	static const uint8_t end_marker[] = {0xff, 0xd9};
	size_t size = picture->size + sizeof(end_marker);
	uint8_t *bytes = malloc(size);
	tjhandle jpeg = tjInitDecompress();

	if (bytes)
		memcpy(mempcpy(bytes, picture->bytes, picture->size), end_marker,
		       sizeof(end_marker));

	int result = bytes && jpeg ? decompress(jpeg, bytes, size, decoding, problem)
				   : problem_set(problem, -ENOMEM, "out of memory");
	tjDestroy(jpeg);
	free(bytes);
	return result;
}

/* Cameras make large pictures, and these are seldom decoded at full size. */
const struct decoder jpeg_decoder = {"\xff\xd8\xff", 8192, probe_jpeg, decode_jpeg};
