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
		return decoder_out_of_memory(problem);
	/* This also fails for a warning, and for unusual sampling that it decodes all the same. */
	tjDecompressHeader3(jpeg, picture->bytes, picture->size, &picture->coded_width,
			    &picture->coded_height, &sampling, &space);
	if (picture->coded_width == 0)
		result = damaged(jpeg, problem);
	tjDestroy(jpeg);
	picture->frames = 1;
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

static int decompress(tjhandle jpeg, const uint8_t *bytes, size_t size, struct rgba *pixels,
		      int width, int height, struct problem *problem)
{
	int full_width, full_height, sampling, space = TJCS_RGB;

	tjDecompressHeader3(jpeg, bytes, size, &full_width, &full_height, &sampling, &space);

	bool is_cmyk = space == TJCS_CMYK || space == TJCS_YCCK;
	if (tjDecompress2(jpeg, bytes, size, (uint8_t *)pixels, width, 0, height,
			  is_cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS) < 0 &&
	    !is_harmless(tjGetErrorStr2(jpeg)))
		return damaged(jpeg, problem);
	if (is_cmyk)
		cmyk_to_rgb(pixels, width * height);
	return 0;
}

static int decode_jpeg(const struct picture_file *picture, const struct frame_sink *sink,
		       struct problem *problem)
{
	static const uint8_t end_marker[] = {0xff, 0xd9};
	int shrink = decoder_shrink(picture);
	int width = (picture->coded_width + shrink - 1) / shrink;
	int height = (picture->coded_height + shrink - 1) / shrink;
	struct rgba *pixels = calloc((size_t)width * (size_t)height, sizeof(*pixels));
	size_t size = picture->size + sizeof(end_marker);
	uint8_t *bytes = malloc(size);
	tjhandle jpeg = tjInitDecompress();
	int result;

	if (pixels && bytes && jpeg) {
		/* With an end marker added, a file that lacks only that one reads cleanly. */
		memcpy(mempcpy(bytes, picture->bytes, picture->size), end_marker,
		       sizeof(end_marker));
		result = decompress(jpeg, bytes, size, pixels, width, height, problem);
	} else {
		result = decoder_out_of_memory(problem);
	}
	if (result == 0)
		sink_take_still(sink, pixels, width, height);
	tjDestroy(jpeg);
	free(bytes);
	free(pixels);
	return result;
}

/* Cameras make large pictures, and these are seldom decoded at full size. */
const struct decoder jpeg_decoder = {"\xff\xd8\xff", 8192, probe_jpeg, decode_jpeg};
