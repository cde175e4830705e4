#include "art/import/decoders/canvas.h"

#include <stdlib.h>
#include <string.h>

static bool is_within(struct rect area, const struct bitmap *frame)
{
	return area.x >= 0 && area.y >= 0 && area.width >= 0 && area.height >= 0 &&
	       area.width <= frame->width - area.x && area.height <= frame->height - area.y;
}

/* Copies an area between two canvases. With no `from`, makes it transparent. */
static void copy_area(struct rgba *to, const struct rgba *from, size_t pitch, struct rect area)
{
	for (int y = area.y; y < area.y + area.height; y++) {
		size_t start = (size_t)y * pitch + (size_t)area.x;

		if (from)
			memcpy(to + start, from + start, (size_t)area.width * sizeof(*to));
		else
			memset(to + start, 0, (size_t)area.width * sizeof(*to));
	}
}

int canvas_play(const struct picture_file *picture, const struct patch_reader *reader,
		const struct frame_sink *sink, struct problem *problem)
{
	size_t pitch = (size_t)picture->coded_width, count = pitch * (size_t)picture->coded_height;
	struct rgba *pixels = calloc(2 * count, sizeof(*pixels));
	struct patch patch;
	int result;

	if (!pixels)
		return decoder_out_of_memory(problem);

	struct bitmap frame = bitmap_of(pixels, picture->coded_width, picture->coded_height);
	struct rgba *saved = pixels + count;
	while ((result = reader->next(reader->user, &patch)) > 0) {
		struct rect area = patch.area;

		if (!is_within(area, &frame)) {
			result = problem_set(problem, -EINVAL, "a frame lies outside the picture");
			break;
		}
		if (patch.disposal == DISPOSAL_RESTORE)
			copy_area(saved, pixels, pitch, area);
		result =
			reader->draw(reader->user, pixels + (size_t)area.y * pitch + area.x, pitch);
		if (result < 0 || !sink->take(sink->user, &frame, patch.delay_ms))
			break;
		if (patch.disposal != DISPOSAL_KEEP)
			copy_area(pixels, patch.disposal == DISPOSAL_RESTORE ? saved : NULL, pitch,
				  area);
	}
	free(pixels);
	return result;
}
