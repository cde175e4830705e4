/*
 * PNG, through libpng's full interface. The simplified one inflates text chunks that nobody needs,
 * and shifts colours by a gamma chunk, which moves exact pixel art off the chip's colours.
 *
 * libpng does not know animated PNG. Each frame there is an fcTL chunk and the data chunks after
 * it, which are those of a still PNG but for a sequence number. So each is rewrapped as one.
 */
#include <png.h>
#include <stdlib.h>

#include "art/import/decoders/decoder.h"

enum {
	SIGNATURE_BYTES = 8,
	CHUNK_OVERHEAD = 12, /* the length, the type and the checksum */
	IHDR_SIZE_AT = 16,   /* the width and the height, in the file */
	IHDR_END = 33,
	HEADERS_MAX = 2048, /* room for the signature, IHDR, PLTE and tRNS */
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
	return chunk.data && memcmp(chunk.data - 4, type, 4) == 0;
}

static int read_size(const uint8_t *bytes)
{
	return (int)u64_min(png_get_uint_32(bytes), INT32_MAX);
}

static int probe_png(struct picture_file *picture, struct problem *problem)
{
	uint32_t announced = 0, found = 0; /* frames */

	if (picture->size < IHDR_END)
		return problem_set(problem, -EINVAL, "damaged PNG: it is cut short");
	picture->width = read_size(picture->bytes + IHDR_SIZE_AT);
	picture->height = read_size(picture->bytes + IHDR_SIZE_AT + 4);
	for (struct chunk chunk = {0}; next_chunk(picture, &chunk);) {
		if (is_type(chunk, "acTL") && chunk.size >= 4)
			announced = png_get_uint_32(chunk.data);
		found += announced && is_type(chunk, "fcTL");
		if (is_type(chunk, "eXIf") && !picture->orientation)
			picture->orientation = int_max(exif_orientation(chunk.data, chunk.size), 1);
	}
	picture->is_animation = found > 0;
	picture->cut_short = found > 0 && found < announced;
	picture->frames = int_max((int)found, 1);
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

/* Closes the stream. It, or `pixels`, may be NULL for lack of memory. */
static int read_still(FILE *stream, bool is_rewrapped, struct rect size, struct rgba *pixels,
		      struct problem *problem)
{
	png_structp file =
		png_create_read_struct(PNG_LIBPNG_VER_STRING, problem, on_error, on_warning);
	png_infop info = png_create_info_struct(file);
	volatile int result = -EINVAL;

	if (!stream || !pixels || !info) {
		result = problem_set(problem, -ENOMEM, "out of memory");
	} else if (setjmp(png_jmpbuf(file)) == 0) {
		png_init_io(file, stream);
#ifdef PNG_IGNORE_ADLER32
		/* The chunks' checksums cover the pixels too, so one check is enough. */
		png_set_option(file, PNG_IGNORE_ADLER32,
			       is_rewrapped ? PNG_OPTION_OFF : PNG_OPTION_ON);
#endif
		if (is_rewrapped)
			png_set_crc_action(file, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
		read_pixels(file, info, size, pixels);
		result = 0;
	}
	png_destroy_read_struct(&file, &info, NULL);
	if (stream)
		fclose(stream);
	return result;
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

/* Returns the current frame as a still PNG to read, or NULL. */
static FILE *rewrap(const struct apng *apng, const uint8_t *end)
{
	size_t room = (size_t)(end - apng->control.data) + HEADERS_MAX;
	FILE *stream = fmemopen(NULL, room, "w+");
	uint8_t header[IHDR_END];

	if (!stream)
		return NULL;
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
	rewind(stream);
	return stream;
}

/* The frame's chunks end at `end`. */
static int show_frame(const struct apng *apng, const uint8_t *end, struct decoding *decoding,
		      struct problem *problem)
{
	const uint8_t *control = apng->control.data;

	if (apng->control.size != FCTL_BYTES || control[24] > DISPOSAL_RESTORE)
		return problem_set(problem, -EINVAL, "damaged PNG: a frame's header is wrong");

	struct rect area = {read_size(control + 12), read_size(control + 16),
			    read_size(control + 4), read_size(control + 8)};
	struct rgba *row = decoder_begin_frame(decoding, area, control[24], problem);
	if (!row)
		return -EINVAL;

	struct rgba *pixels = calloc((size_t)area.width * (size_t)area.height + 1, sizeof(*pixels));
	int result = read_still(rewrap(apng, end), true, area, pixels, problem);
	bool blends = control[25];
	for (int y = 0; y < area.height && result == 0; y++, row += decoding->width)
		for (int x = 0; x < area.width; x++)
			row[x] = rgba_over(pixels[y * area.width + x],
					   blends ? row[x] : (struct rgba){0});
	free(pixels);

	double ticks = png_get_uint_16(control + 20), per_second = png_get_uint_16(control + 22);
	double delay_ms = 1000 * ticks / (per_second > 0 ? per_second : 100);
	return result < 0 ? result : decoder_show(decoding, decoding->pixels, delay_ms);
}

/* A picture that comes before the first fcTL is only for viewers that can't animate. */
static int decode_animation(const struct picture_file *picture, struct decoding *decoding,
			    struct problem *problem)
{
	struct apng apng = {.picture = picture};
	struct chunk chunk = {0};
	int result = 0;

	for (bool more = true; more && result == 0 && decoding->frames_left > 0;) {
		more = next_chunk(picture, &chunk);
		if (is_type(chunk, "PLTE") && chunk.size <= 3 * PNG_MAX_PALETTE_LENGTH)
			apng.palette = chunk;
		if (is_type(chunk, "tRNS") && chunk.size <= PNG_MAX_PALETTE_LENGTH)
			apng.transparency = chunk;
		if (more && !is_type(chunk, "fcTL"))
			continue;
		if (apng.control.data)
			result = show_frame(&apng, chunk.data + chunk.size, decoding, problem);
		apng.control = chunk;
	}
	return result;
}

static int decode_png(const struct picture_file *picture, struct decoding *decoding,
		      struct problem *problem)
{
	if (picture->is_animation)
		return decode_animation(picture, decoding, problem);

	int result = read_still(fmemopen(picture->bytes, picture->size, "r"), false,
				(struct rect){0, 0, decoding->width, decoding->height},
				decoding->pixels, problem);
	return result < 0 ? result : decoder_show(decoding, decoding->pixels, DELAY_NONE);
}

const struct decoder png_decoder = {"\x89PNG", 4096, probe_png, decode_png};
