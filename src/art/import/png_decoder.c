/*
 * libpng's full interface, because the simplified one inflates text chunks that nobody needs, and
 * shifts colours by a gamma chunk, which moves exact pixel art off the chip's colours.
 */
#include <errno.h>
#include <png.h>
#include <stdlib.h>

#include "art/import/picture_file.h"

static void on_error(png_structp file, png_const_charp message)
{
	problem_set(png_get_error_ptr(file), -EINVAL, "damaged PNG: %s",
		    feof(png_get_io_ptr(file)) ? "it is cut short" : message);
	png_longjmp(file, 1);
}

static void on_warning(png_structp file, png_const_charp message)
{
}

static void read_header(png_structp file, png_infop info, struct picture_file *picture)
{
	png_unknown_chunkp kept;

	picture->width = (int)png_get_image_width(file, info);
	picture->height = (int)png_get_image_height(file, info);
	picture->frames = 1;
	picture->frames_unread = png_get_unknown_chunks(file, info, &kept) > 0;
}

static void read_pixels(png_structp file, png_infop info, int width, int height,
			struct rgba *pixels)
{
	if ((int)png_get_image_width(file, info) != width)
		png_error(file, "it changed while being read");
	png_set_expand(file);
	png_set_scale_16(file);
	png_set_gray_to_rgb(file);
	png_set_add_alpha(file, 0xff, PNG_FILLER_AFTER);

	int passes = png_set_interlace_handling(file);
	png_read_update_info(file, info);
	for (; passes > 0; passes--)
		for (size_t y = 0; y < (size_t)height; y++)
			png_read_row(file, (png_bytep)(pixels + y * (size_t)width), NULL);
}

/* With no `pixels`, reads the header alone. */
static int read_png(struct picture_file *picture, struct rgba *pixels, struct problem *problem)
{
	FILE *stream = fmemopen(picture->bytes, picture->size, "r");
	png_structp file =
		png_create_read_struct(PNG_LIBPNG_VER_STRING, problem, on_error, on_warning);
	png_infop info = png_create_info_struct(file);
	volatile int result = -EINVAL;

	if (!stream || !info) {
		result = problem_set(problem, -ENOMEM, "out of memory");
	} else if (setjmp(png_jmpbuf(file)) == 0) {
		png_init_io(file, stream);
		/* Our own limits are lower, and their message is clearer. */
		png_set_user_limits(file, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
		png_set_keep_unknown_chunks(file, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
		png_set_keep_unknown_chunks(file, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL",
					    1);
		png_read_info(file, info);
		if (pixels)
			read_pixels(file, info, picture->width, picture->height, pixels);
		else
			read_header(file, info, picture);
		result = 0;
	}
	png_destroy_read_struct(&file, &info, NULL);
	if (stream)
		fclose(stream);
	return result;
}

static int probe_png(struct picture_file *picture, struct problem *problem)
{
	return read_png(picture, NULL, problem);
}

static int decode_png(struct picture_file *picture, const struct frame_sink *sink,
		      struct problem *problem)
{
	struct rgba *pixels = calloc((size_t)picture->width * (size_t)picture->height, 4);
	struct bitmap frame = {pixels, (size_t)picture->width, picture->width, picture->height};
	int result = pixels ? read_png(picture, pixels, problem)
			    : problem_set(problem, -ENOMEM, "out of memory");

	if (result == 0)
		sink->take(sink->user, &frame, DELAY_NONE);
	free(pixels);
	return result;
}

const struct decoder png_decoder = {"\x89PNG", probe_png, decode_png};
