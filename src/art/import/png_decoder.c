/*
 * libpng's full interface, because the simplified one inflates text chunks that nobody needs, and
 * shifts colours by a gamma chunk, which moves exact pixel art off the chip's colours.
 */
#include <errno.h>
#include <png.h>
#include <stdlib.h>

#include "art/import/decoder.h"

struct png {
	png_structp file;
	png_infop info;
	struct survey survey;
	uint8_t (*pixels)[4]; /* NULL to read the header alone */
};

static void on_error(png_structp file, png_const_charp message)
{
	problem_set(png_get_error_ptr(file), -EINVAL, "damaged PNG: %s",
		    feof(png_get_io_ptr(file)) ? "it is cut short" : message);
	png_longjmp(file, 1);
}

static void on_warning(png_structp file, png_const_charp message)
{
}

static void read_header(struct png *png)
{
	png_unknown_chunkp kept;

	/* Our own limits are lower, and their message is clearer. */
	png_set_user_limits(png->file, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	png_set_keep_unknown_chunks(png->file, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_set_keep_unknown_chunks(png->file, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL",
				    1);
	png_read_info(png->file, png->info);

	png_uint_32 width = png_get_image_width(png->file, png->info);
	png_uint_32 height = png_get_image_height(png->file, png->info);
	png->survey = (struct survey){
		.width = (int)width,
		.height = (int)height,
		.frames = 1,
		.pixels = (uint64_t)width * height,
		.frames_unread = png_get_unknown_chunks(png->file, png->info, &kept) > 0,
	};
}

static void read_pixels(struct png *png, const struct survey *expected)
{
	if (png->survey.width != expected->width || png->survey.height != expected->height)
		png_error(png->file, "it changed while being read");
	png_set_expand(png->file);
	png_set_scale_16(png->file);
	png_set_gray_to_rgb(png->file);
	png_set_add_alpha(png->file, 0xff, PNG_FILLER_AFTER);

	int passes = png_set_interlace_handling(png->file);
	png_read_update_info(png->file, png->info);
	for (; passes > 0; passes--)
		for (size_t y = 0; y < (size_t)expected->height; y++)
			png_read_row(png->file, png->pixels[y * (size_t)expected->width], NULL);
}

static int try_to_read(struct png *png, FILE *stream, const struct survey *expected)
{
	if (setjmp(png_jmpbuf(png->file)))
		return -EINVAL;
	rewind(stream);
	png_init_io(png->file, stream);
	read_header(png);
	if (png->pixels)
		read_pixels(png, expected);
	return 0;
}

static int read_png(struct png *png, FILE *stream, const struct survey *expected,
		    struct problem *problem)
{
	png->file = png_create_read_struct(PNG_LIBPNG_VER_STRING, problem, on_error, on_warning);
	png->info = png_create_info_struct(png->file);

	int result = png->info ? try_to_read(png, stream, expected)
			       : problem_set(problem, -ENOMEM, "out of memory");
	png_destroy_read_struct(&png->file, &png->info, NULL);
	return result;
}

static int survey_png(FILE *stream, struct survey *survey, struct problem *problem)
{
	struct png png = {0};
	int result = read_png(&png, stream, survey, problem);

	*survey = png.survey;
	return result;
}

static int decode_png(FILE *stream, const struct survey *survey, const struct frame_sink *sink,
		      struct problem *problem)
{
	struct png png = {.pixels = calloc((size_t)survey->pixels, 4)};

	if (!png.pixels)
		return problem_set(problem, -ENOMEM, "out of memory");

	const struct bitmap frame = {(const uint8_t(*)[4])png.pixels, (size_t)survey->width,
				     survey->width, survey->height};
	int result = read_png(&png, stream, survey, problem);
	if (result == 0)
		sink->take(sink->user, &frame, DELAY_NONE);
	free(png.pixels);
	return result;
}

const struct decoder png_decoder = {survey_png, decode_png};
