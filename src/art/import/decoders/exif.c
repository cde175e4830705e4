/* A camera stores a picture as its sensor lay, and a tag that says which way is up. */
#include <libexif/exif-data.h>
#include <string.h>

#include "art/import/decoders/decoder.h"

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

struct bitmap exif_turn(const struct bitmap *frame, int orientation, struct rgba *pixels)
{
	/* The coded frame is mirrored first, and then its rows become columns. */
	static const struct {
		bool left_right, top_bottom, transposed;
	} turns[] = {
		[2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
		[5] = {false, false, true}, [6] = {false, true, true}, [7] = {true, true, true},
		[8] = {true, false, true},
	};
	bool transposed = turns[orientation].transposed;
	int width = frame->width, height = frame->height;

	for (int y = 0; y < height; y++) {
		const struct rgba *row =
			bitmap_row(frame, turns[orientation].top_bottom ? height - 1 - y : y);

		for (int x = 0; x < width; x++)
			pixels[transposed ? x * height + y : y * width + x] =
				row[turns[orientation].left_right ? width - 1 - x : x];
	}
	return transposed ? bitmap_of(pixels, height, width) : bitmap_of(pixels, width, height);
}
