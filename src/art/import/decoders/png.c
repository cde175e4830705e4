/*
 * PNG, through libpng's full interface. The simplified one inflates text chunks that nobody needs,
 * and shifts colours by a gamma chunk, which moves exact pixel art off the chip's colours.
 *
 * libpng does not know animated PNG. Each frame there is an fcTL chunk and the data chunks after
 * it, which are those of a still PNG but for a sequence number. So each is rewrapped as one.
 */
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "art/import/decoders/canvas.h"

enum {
	SIGNATURE_BYTES = 8,
	CHUNK_OVERHEAD = 12, /* the length, the type and the checksum */
	IHDR_SIZE_AT = 16,   /* the width and the height, in the file */
	IHDR_END = 33,
	FCTL_BYTES = 26,
	SEQUENCE_BYTES = 4,
};

struct chunk {
	const uint8_t *data; /* NULL before the first */
	uint32_t size;
};

struct apng {
	const struct picture_file *picture;
	struct chunk palette, transparency;
	struct chunk control; /* the current frame's fcTL */
	struct problem *problem;
};

/* Returns false where no whole chunk follows. */
static bool next_chunk(const struct picture_file *picture, struct chunk *chunk)
{
	const uint8_t *start =
		chunk->data ? chunk->data + chunk->size + 4 : picture->bytes + SIGNATURE_BYTES;
	size_t left = (size_t)(picture->bytes + picture->size - start);

	if (left < CHUNK_OVERHEAD || png_get_uint_32(start) > left - CHUNK_OVERHEAD ||
	    memcmp(start + 4, "IEND", 4) == 0)
		return false;
	*chunk = (struct chunk){start + 8, png_get_uint_32(start)};
	return true;
}

static bool is_type(struct chunk chunk, const char *type)
{
	return memcmp(chunk.data - 4, type, 4) == 0;
}

static int read_size(const uint8_t *bytes)
{
	return (int)u64_min(png_get_uint_32(bytes), INT32_MAX);
}

static int probe_png(struct picture_file *picture, struct problem *problem)
{
	uint32_t announced = 0; /* frames */

	if (picture->size < IHDR_END)
		return problem_set(problem, -EINVAL, "damaged PNG: it is cut short");
	picture->coded_width = read_size(picture->bytes + IHDR_SIZE_AT);
	picture->coded_height = read_size(picture->bytes + IHDR_SIZE_AT + 4);
	for (struct chunk chunk = {0}; next_chunk(picture, &chunk);) {
		if (is_type(chunk, "acTL") && chunk.size >= 4)
			announced = png_get_uint_32(chunk.data);
		picture->frames += announced && is_type(chunk, "fcTL");
		if (is_type(chunk, "eXIf") && !picture->orientation)
			picture->orientation = int_max(exif_orientation(chunk.data, chunk.size), 1);
	}
	picture->cut_short = picture->frames > 0 && (uint32_t)picture->frames < announced;
	picture->is_animation = picture->frames > 0;
	picture->frames = int_max(picture->frames, 1);
	return 0;
}

static void on_error(png_structp file, png_const_charp message)
{
	problem_set(png_get_error_ptr(file), -EINVAL, "damaged PNG: %s",
		    feof(png_get_io_ptr(file)) ? "it is cut short" : message);
	png_longjmp(file, 1);
}

static void on_warning(png_structp file, png_const_charp message)
{
}

static void read_pixels(png_structp file, png_infop info, struct rect size, struct rgba *pixels)
{
	png_set_keep_unknown_chunks(file, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_read_info(file, info);
	if ((int)png_get_image_width(file, info) != size.width)
		png_error(file, "its header is out of place");
	png_set_expand(file);
	png_set_scale_16(file);
	png_set_gray_to_rgb(file);
	png_set_add_alpha(file, 0xff, PNG_FILLER_AFTER);

	int passes = png_set_interlace_handling(file);
	png_read_update_info(file, info);
	for (; passes > 0; passes--)
		for (size_t y = 0; y < (size_t)size.height; y++)
			png_read_row(file, (png_bytep)(pixels + y * (size_t)size.width), NULL);
}

/* Returns the pixels of a still PNG, to be freed; or NULL, with the problem filled. */
static struct rgba *read_still(void *bytes, size_t count, struct rect size, int crc_action,
			       struct problem *problem)
{
	struct rgba *volatile pixels =
		malloc((size_t)size.width * (size_t)size.height * sizeof(*pixels) + 1);
	FILE *stream = fmemopen(bytes, count, "r");
	png_structp file =
		png_create_read_struct(PNG_LIBPNG_VER_STRING, problem, on_error, on_warning);
	png_infop info = png_create_info_struct(file);
	volatile bool ok = false;

	if (!pixels || !stream || !info) {
		decoder_out_of_memory(problem);
	} else if (setjmp(png_jmpbuf(file)) == 0) {
		png_init_io(file, stream);
		png_set_crc_action(file, crc_action, crc_action);
		read_pixels(file, info, size, pixels);
		ok = true;
	}
	png_destroy_read_struct(&file, &info, NULL);
	if (stream)
		fclose(stream);
	if (ok)
		return pixels;
	free(pixels);
	return NULL;
}

static struct rect area_of(const uint8_t *control)
{
	return (struct rect){read_size(control + 12), read_size(control + 16),
			     read_size(control + 4), read_size(control + 8)};
}

/* A picture that comes before the first fcTL is only for viewers that can't animate. */
static int next_patch(void *user, struct patch *patch)
{
	struct apng *apng = user;

	do {
		if (!next_chunk(apng->picture, &apng->control))
			return 0;
	} while (!is_type(apng->control, "fcTL"));

	const uint8_t *control = apng->control.data;
	if (apng->control.size != FCTL_BYTES || control[24] > DISPOSAL_RESTORE)
		return problem_set(apng->problem, -EINVAL,
				   "damaged PNG: a frame's header is wrong");

	int per_second = png_get_uint_16(control + 22);
	*patch = (struct patch){
		.area = area_of(control),
		.disposal = (enum disposal)control[24],
		.delay_ms =
			1000.0 * png_get_uint_16(control + 20) / (per_second ? per_second : 100),
	};
	return 1;
}

/* With no checksum, which libpng is told to pass over. The compressed data has its own. */
static void write_chunk(FILE *stream, const char *type, struct chunk chunk)
{
	uint8_t length[4];

	if (!chunk.data)
		return;
	png_save_uint_32(length, chunk.size);
	fwrite(length, 4, 1, stream);
	fwrite(type, 4, 1, stream);
	fwrite(chunk.data, 1, chunk.size, stream);
	fwrite("\0\0\0", 4, 1, stream);
}

static void write_frame_as_still(FILE *stream, const struct apng *apng)
{
	uint8_t header[IHDR_END];

	memcpy(header, apng->picture->bytes, sizeof(header));
	memcpy(header + IHDR_SIZE_AT, apng->control.data + SEQUENCE_BYTES, 8);
	fwrite(header, sizeof(header), 1, stream);
	write_chunk(stream, "PLTE", apng->palette);
	write_chunk(stream, "tRNS", apng->transparency);
	for (struct chunk chunk = apng->control;
	     next_chunk(apng->picture, &chunk) && !is_type(chunk, "fcTL");) {
		if (is_type(chunk, "IDAT"))
			write_chunk(stream, "IDAT", chunk);
		if (is_type(chunk, "fdAT") && chunk.size >= SEQUENCE_BYTES)
			write_chunk(stream, "IDAT",
				    (struct chunk){chunk.data + SEQUENCE_BYTES,
						   chunk.size - SEQUENCE_BYTES});
	}
}

static int draw_patch(void *user, struct rgba *corner, size_t pitch)
{
	struct apng *apng = user;
	struct rect area = area_of(apng->control.data);
	bool blends = apng->control.data[25];
	char *still = NULL;
	size_t size = 0;
	FILE *stream = open_memstream(&still, &size);

	if (!stream)
		return decoder_out_of_memory(apng->problem);
	write_frame_as_still(stream, apng);
	fclose(stream);

	struct rgba *pixels = read_still(still, size, area, PNG_CRC_QUIET_USE, apng->problem);
	free(still);
	if (!pixels)
		return -EINVAL;
	for (int y = 0; y < area.height; y++, corner += pitch)
		for (int x = 0; x < area.width; x++) {
			struct rgba pixel = pixels[y * area.width + x];

			corner[x] = blends ? rgba_over(pixel, corner[x]) : pixel;
		}
	free(pixels);
	return 0;
}

static int decode_animation(const struct picture_file *picture, const struct frame_sink *sink,
			    struct problem *problem)
{
	struct apng apng = {.picture = picture, .problem = problem};

	for (struct chunk chunk = {0}; next_chunk(picture, &chunk) && !is_type(chunk, "IDAT");) {
		if (is_type(chunk, "PLTE") && chunk.size <= 3 * PNG_MAX_PALETTE_LENGTH)
			apng.palette = chunk;
		if (is_type(chunk, "tRNS") && chunk.size <= PNG_MAX_PALETTE_LENGTH)
			apng.transparency = chunk;
	}
	return canvas_play(picture, &(struct patch_reader){next_patch, draw_patch, &apng}, sink,
			   problem);
}

static int decode_png(const struct picture_file *picture, const struct frame_sink *sink,
		      struct problem *problem)
{
	struct rect size = {0, 0, picture->coded_width, picture->coded_height};

	if (picture->is_animation)
		return decode_animation(picture, sink, problem);

	struct rgba *pixels =
		read_still(picture->bytes, picture->size, size, PNG_CRC_DEFAULT, problem);
	if (!pixels)
		return -EINVAL;
	sink_take_still(sink, pixels, size.width, size.height);
	free(pixels);
	return 0;
}

const struct decoder png_decoder = {"\x89PNG", 4096, probe_png, decode_png};
