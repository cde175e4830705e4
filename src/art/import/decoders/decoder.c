#include "art/import/decoders/decoder.h"

#include <libexif/exif-data.h>

/* With no `from`, makes the area transparent. */
static void copy_area(const struct decoding *decoding, struct rgba *to, const struct rgba *from)
{
	struct rect area = decoding->area;

	for (int y = area.y; y < area.y + area.height; y++)
		for (int x = area.x, at = y * decoding->width; x < area.x + area.width; x++)
			to[at + x] = from ? from[at + x] : (struct rgba){0};
}

struct rgba *decoder_begin_frame(struct decoding *decoding, struct rect area,
				 enum disposal disposal, struct problem *problem)
{
	if (area.width > decoding->width - area.x || area.height > decoding->height - area.y) {
		problem_set(problem, -EINVAL, "a frame lies outside the picture");
		return NULL;
	}
	if (decoding->disposal != DISPOSAL_KEEP)
		copy_area(decoding, decoding->pixels,
			  decoding->disposal == DISPOSAL_RESTORE ? decoding->saved : NULL);
	decoding->area = area;
	decoding->disposal = disposal;
	if (disposal == DISPOSAL_RESTORE)
		copy_area(decoding, decoding->saved, decoding->pixels);
	return &decoding->pixels[area.y * decoding->width + area.x];
}

/* Each of EXIF's orientations mirrors the frame, and from 5 on its rows then become columns. */
static struct bitmap turn_upright(const struct decoding *decoding, const struct rgba *pixels)
{
	static const bool left_right[9] = {[2] = true, [3] = true, [7] = true, [8] = true};
	static const bool top_bottom[9] = {[3] = true, [4] = true, [6] = true, [7] = true};
	int turn = decoding->orientation, width = decoding->width, height = decoding->height;

	for (int y = 0; y < height; y++) {
		int row = (top_bottom[turn] ? height - 1 - y : y) * width;

		for (int x = 0; x < width; x++)
			decoding->upright[turn > 4 ? x * height + y : y * width + x] =
				pixels[row + (left_right[turn] ? width - 1 - x : x)];
	}
	return turn > 4 ? bitmap_of(decoding->upright, height, width)
			: bitmap_of(decoding->upright, width, height);
}

int decoder_show(struct decoding *decoding, const struct rgba *pixels, double delay_ms)
{
	struct bitmap frame = decoding->orientation > 1
				      ? turn_upright(decoding, pixels)
				      : bitmap_of(pixels, decoding->width, decoding->height);

	decoding->on_frame(decoding->user, &frame, delay_ms);
	decoding->frames_left--;
	return 0;
}

int exif_orientation(const uint8_t *bytes, size_t size)
{
	/* libexif wants the prefix and the 64 KiB limit that EXIF has inside a JPEG. */
	uint8_t prefixed[65536] = "Exif\0";

	if (size > 0 && (bytes[0] == 'I' || bytes[0] == 'M')) {
		size = (size_t)u64_min(size + 6, sizeof(prefixed));
		memcpy(prefixed + 6, bytes, size - 6);
		bytes = prefixed;
	}

	ExifData *data = exif_data_new_from_data(bytes, (unsigned)size);
	if (!data)
		return 0;

	const ExifEntry *entry =
		exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
	int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
				  ? exif_get_short(entry->data, exif_data_get_byte_order(data))
				  : 0;
	exif_data_unref(data);
	return orientation <= 8 ? orientation : 0;
}
