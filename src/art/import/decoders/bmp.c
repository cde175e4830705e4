/* BMP, through stb_image. That lacks the run-length kinds, which ImageMagick writes by default. */
#include <stb_image.h>

#include "art/import/decoders/decoder.h"

enum {
	FILE_HEADER = 14,
	PIXELS_AT = 10, /* where it says where they are */
	WINDOWS_HEADER = 40,
	OS2_HEADER = 12, /* the oldest kind, with sizes of 16 bits */
	RLE8 = 1,
	RLE4 = 2,
	BIT_FIELDS = 3,
};

/* A run of length 0 is followed by one of these, or by a count of pixels that are spelled out. */
enum escape {
	END_OF_ROW,
	END_OF_PICTURE,
	MOVE,
};

struct header {
	uint64_t palette_at, pixels_at;
	int width, height, depth;
	uint32_t compression;
};

static int magnitude(uint32_t value)
{
	return (int)u64_min(value >> 31 ? -value : value, INT32_MAX);
}

static struct header read_header(const struct picture_file *picture)
{
	uint8_t bytes[34] = {0};

	memcpy(bytes, picture->bytes, (size_t)u64_min(picture->size, sizeof(bytes)));

	bool is_os2 = read_le32(bytes + FILE_HEADER) == OS2_HEADER;
	return (struct header){
		.palette_at = (uint64_t)FILE_HEADER + read_le32(bytes + FILE_HEADER),
		.pixels_at = read_le32(bytes + PIXELS_AT),
		.width = is_os2 ? bytes[18] | bytes[19] << 8 : magnitude(read_le32(bytes + 18)),
		.height = is_os2 ? bytes[20] | bytes[21] << 8 : magnitude(read_le32(bytes + 22)),
		.depth = bytes[is_os2 ? 24 : 28],
		.compression = is_os2 ? 0 : read_le32(bytes + 30),
	};
}

static int probe_bmp(struct picture_file *picture, struct problem *problem)
{
	struct header header = read_header(picture);

	picture->width = header.width;
	picture->height = header.height;
	return 0;
}

static int cut_short(struct problem *problem)
{
	return problem_set(problem, -EINVAL, "damaged BMP: it is cut short");
}

static struct rgba colour_of(const struct picture_file *picture, const struct header *header,
			     int index)
{
	uint64_t at = header->palette_at + 4 * (uint64_t)index;

	if (at + 4 > header->pixels_at)
		return (struct rgba){.alpha = 255};
	return (struct rgba){picture->bytes[at + 2], picture->bytes[at + 1], picture->bytes[at],
			     255};
}

/* The rows go from the bottom up. Pixels that are passed over stay transparent. */
static int expand_runs(const struct picture_file *picture, const struct header *header,
		       struct rgba *pixels, struct problem *problem)
{
	const uint8_t *next = picture->bytes + header->pixels_at,
		      *end = picture->bytes + picture->size;
	int per_byte = header->compression == RLE4 ? 2 : 1;

	for (int x = 0, y = header->height - 1; y >= 0;) {
		if (end - next < 2)
			return y == 0 && x >= header->width ? 0 : cut_short(problem);

		bool is_run = next[0] > 0;
		int count = next[!is_run];
		int size = is_run || count < MOVE ? 2
			   : count == MOVE        ? 4
					   : 2 + (count + 2 * per_byte - 1) / (2 * per_byte) * 2;
		if (end - next < size)
			return cut_short(problem);
		if (is_run || count > MOVE) {
			for (int i = 0; i < count && x < header->width; i++) {
				int byte = next[is_run ? 1 : 2 + i / per_byte];
				int index = per_byte == 1 ? byte : i % 2 ? byte & 15 : byte >> 4;

				pixels[y * header->width + x++] = colour_of(picture, header, index);
			}
		} else if (count == MOVE) {
			x = int_min(x + next[2], header->width);
			y -= next[3];
		} else {
			x = 0;
			y = count == END_OF_ROW ? y - 1 : -1;
		}
		next += size;
	}
	return 0;
}

/* With no palette, stb_image wants the pixels straight after the headers. */
static void close_gap(const struct picture_file *picture, const struct header *header)
{
	bool masks_follow = header->compression == BIT_FIELDS &&
			    header->palette_at == FILE_HEADER + WINDOWS_HEADER;
	uint64_t headers_end = header->palette_at + (masks_follow ? 12 : 0);

	if (header->depth < 16 || header->pixels_at <= headers_end)
		return;
	memmove(picture->bytes + headers_end, picture->bytes + header->pixels_at,
		picture->size - (size_t)header->pixels_at);
	write_le32(picture->bytes + PIXELS_AT, (uint32_t)headers_end);
}

static int decode_bmp(const struct picture_file *picture, struct decoding *decoding,
		      struct problem *problem)
{
	struct header header = read_header(picture);
	uint64_t row_size = ((uint64_t)header.width * (uint64_t)header.depth + 31) / 32 * 4;
	int width, height, channels;

	if (header.pixels_at > picture->size)
		return cut_short(problem);
	if (header.compression == RLE8 || header.compression == RLE4)
		return expand_runs(picture, &header, decoding->pixels, problem) < 0
			       ? -EINVAL
			       : decoder_show(decoding, decoding->pixels, DELAY_NONE);
	/* stb_image would take the missing pixels for black. The last row may lack its padding. */
	if (header.pixels_at + row_size * (uint64_t)header.height > picture->size + 3)
		return cut_short(problem);
	close_gap(picture, &header);

	void *pixels = stbi_load_from_memory(picture->bytes, (int)picture->size, &width, &height,
					     &channels, 4);
	int result = pixels && width == decoding->width && height == decoding->height
			     ? decoder_show(decoding, pixels, DELAY_NONE)
			     : problem_set(problem, -EINVAL, "cannot read this BMP: %s",
					   pixels ? "its size is wrong" : stbi_failure_reason());
	stbi_image_free(pixels);
	return result;
}

const struct decoder bmp_decoder = {"BM", 4096, probe_bmp, decode_bmp};
