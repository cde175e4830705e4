#include "video/files/still_file.h"

#include <assert.h>
#include <errno.h>
#include <png.h>
#include <string.h>

#include "base/new_file.h"
#include "chips/vga.h"
#include "video/files/file_type.h"

int still_file_check_name(const char *path, struct problem *problem)
{
	enum file_type type = file_type_of(path);

	if (type != FILE_PNG && type != FILE_RAW)
		return problem_set(problem, -EINVAL, "the name %s must end in .png or .raw", path);
	return 0;
}

static void write_raw(FILE *stream, const struct surface *surface, enum colour_order order)
{
	uint8_t ordered[SURFACE_SIDE_MAX];

	for (int y = 0; y < surface->height; y++) {
		const uint8_t *row = surface_row(surface, y);

		for (int x = 0; x < surface->width; x++)
			ordered[x] = colour_in_order(row[x], order);
		fwrite(ordered, 1, (size_t)surface->width, stream);
	}
}

static int write_png(struct new_file *file, const struct surface *surface, struct problem *problem)
{
	uint8_t palette[VGA_COLOURS][3];
	png_image image = {
		.version = PNG_IMAGE_VERSION,
		.width = (png_uint_32)surface->width,
		.height = (png_uint_32)surface->height,
		.format = PNG_FORMAT_RGB_COLORMAP,
		.flags = PNG_IMAGE_FLAG_FAST,
		.colormap_entries = VGA_COLOURS,
	};

	for (int colour = 0; colour < VGA_COLOURS; colour++)
		for (int channel = 0; channel < 3; channel++)
			palette[colour][channel] =
				(uint8_t)(colour_to_rgb((uint8_t)colour) >> (16 - 8 * channel));
	if (png_image_write_to_stdio(&image, file->stream, 0, surface->pixels,
				     (png_int_32)surface->pitch, palette))
		return 0;
	return problem_set(problem, -EIO, "cannot write %s: %s", file->path,
			   ferror(file->stream) ? strerror(errno) : image.message);
}

int still_file_write(const char *path, const struct surface *surface, enum colour_order order,
		     struct problem *problem)
{
	struct new_file file;

	assert(surface->format == PIXEL_COLOUR && surface->width <= SURFACE_SIDE_MAX);
	if (still_file_check_name(path, problem) < 0)
		return -EINVAL;

	int error = new_file_open(&file, path, problem);
	if (error < 0)
		return error;

	if (file_type_of(path) == FILE_RAW)
		write_raw(file.stream, surface, order);
	else
		error = write_png(&file, surface, problem);
	if (error == 0)
		return new_file_commit(&file, problem);
	new_file_discard(&file);
	return error;
}
