/*
 * A picture that is N times as long as it is wide may be N square frames, or some other number of
 * oblong ones, or a banner. So every way to cut it evenly is tried, and it is cut only if squares
 * give the most frames. The lines across its ends show the backdrop, and whatever differs
 * from that for a sprite, which no cut may meet. Frames that are full have no backdrop; there the
 * two sides of each cut must not look like one picture. Sprites that are as wide as their frames
 * touch one another; there the shapes must repeat from frame to frame.
 */
#include "art/import/sheet.h"

#include <stdlib.h>

enum {
	STRIP_SIDE_MIN = 8,
	FRAME_LENGTH_MIN = 4,
	FRAMES_TO_A_SQUARE_MAX = 4,
	CHIP_SIDE = 64,
	SAMPLES = 64, /* each way in a frame, when frames are compared */
	FRAMES_COMPARED_MAX = 8,
	CLOSE = 32, /* in each channel, for two pixels of one surface */
};

int sheet_frame_side(const struct sheet *sheet, int length, int count)
{
	return (length - 2 * sheet->margin - (count - 1) * sheet->gap) / count;
}

static bool divides(const struct sheet *sheet, int length, int count)
{
	int side = sheet_frame_side(sheet, length, count);

	return side > 0 && count * (side + sheet->gap) - sheet->gap + 2 * sheet->margin == length;
}

bool sheet_divides(const struct sheet *sheet, int width, int height)
{
	return divides(sheet, width, sheet->columns) && divides(sheet, height, sheet->rows);
}

struct bitmap sheet_frame(const struct sheet *sheet, const struct bitmap *picture, int number)
{
	int width = sheet_frame_side(sheet, picture->width, sheet->columns);
	int height = sheet_frame_side(sheet, picture->height, sheet->rows);
	int left = sheet->margin + number % sheet->columns * (width + sheet->gap);
	int top = sheet->margin + number / sheet->columns * (height + sheet->gap);

	return (struct bitmap){bitmap_row(picture, top) + left, picture->pitch, width, height};
}

int sheet_strip_length(int width, int height)
{
	int side = int_min(width, height), length = int_max(width, height);

	if (side < STRIP_SIDE_MIN || length % side != 0)
		return 1;
	/* Twice as long as wide is a common shape for one picture, unless it is the chip's size. */
	return length / side > 2 || side == CHIP_SIDE ? length / side : 1;
}

/* A strip lying either way. A line goes across it. */
struct strip {
	const struct bitmap *picture;
	bool upright;
	int length, side;
	bool has_sprite[PICTURE_SIDE_MAX]; /* by line */
};

static struct rgba pixel_at(const struct strip *strip, int line, int across)
{
	return strip->upright ? bitmap_row(strip->picture, line)[across]
			      : bitmap_row(strip->picture, across)[line];
}

/* Where the two ends differ a sprite touches one of them, so the corner is a better guide. */
static struct rgba backdrop_at(const struct strip *strip, int across)
{
	struct rgba first = pixel_at(strip, 0, across);

	return rgba_look_alike(first, pixel_at(strip, strip->length - 1, across))
		       ? first
		       : pixel_at(strip, 0, 0);
}

static bool is_sprite(const struct strip *strip, int line, int across)
{
	return !rgba_look_alike(pixel_at(strip, line, across), backdrop_at(strip, across));
}

static bool are_close(struct rgba a, struct rgba b)
{
	return rgba_look_alike(a, b) ||
	       (abs(a.red - b.red) < CLOSE && abs(a.green - b.green) < CLOSE &&
		abs(a.blue - b.blue) < CLOSE && abs(a.alpha - b.alpha) < CLOSE);
}

/* How many frames of that length have a sprite; or 0 if a cut has sprites on both sides. */
static int count_sprites(const struct strip *strip, int step)
{
	int count = 0;

	for (int start = 0; start < strip->length; start += step) {
		if (start > 0 && strip->has_sprite[start - 1] && strip->has_sprite[start])
			return 0;
		count += memchr(&strip->has_sprite[start], true, (size_t)step) != NULL;
	}
	return count;
}

/* Whether the picture changes so much at `line` that two full frames must meet there. */
static bool is_edge(const struct strip *strip, int line)
{
	int close = 0;

	for (int across = 0; across < strip->side; across++)
		close +=
			are_close(pixel_at(strip, line - 1, across), pixel_at(strip, line, across));
	return close * 3 <= strip->side;
}

/* On a plain backdrop, a cut with sprite on both sides and backdrop elsewhere goes through one. */
static bool meets_sprite(const struct strip *strip, int line)
{
	int crossings = 0;

	for (int across = 0; across < strip->side; across++) {
		if (!rgba_look_alike(backdrop_at(strip, across), pixel_at(strip, 0, 0)))
			return false;
		crossings += is_sprite(strip, line - 1, across) && is_sprite(strip, line, across);
	}
	return crossings > 0 && crossings < strip->side;
}

/* A grainy picture has an edge on every line. That is enough for squares, and for nothing else. */
static bool has_full_frames(const struct strip *strip, int step)
{
	bool has_calm_line = step == strip->side;

	for (int line = step; line < strip->length; line += step) {
		if (!is_edge(strip, line) || meets_sprite(strip, line))
			return false;
		has_calm_line |= !is_edge(strip, line - step / 2);
	}
	return has_calm_line;
}

static int sample_spacing(int length)
{
	return (length + SAMPLES - 1) / SAMPLES;
}

/* Counts the pixels that are the corner's colour either here or `lag` lines on, but not both. */
static int count_shape_changes(const struct strip *strip, int step, int lag)
{
	struct rgba corner = pixel_at(strip, 0, 0);
	int lines = int_min(strip->length - step - step / 2, FRAMES_COMPARED_MAX * step);
	int changes = 0;

	for (int line = 0; line < lines; line += sample_spacing(step))
		for (int across = 0; across < strip->side; across += sample_spacing(strip->side))
			changes += are_close(pixel_at(strip, line, across), corner) !=
				   are_close(pixel_at(strip, line + lag, across), corner);
	return changes;
}

/* Whether the strip is most like itself exactly `step` lines on, and far less so half as far. */
static bool shapes_repeat(const struct strip *strip, int step)
{
	int least = count_shape_changes(strip, step, step);

	if (3 * least >= count_shape_changes(strip, step, step / 2))
		return false;
	for (int off = 1; off <= step / 2; off += sample_spacing(step))
		if (count_shape_changes(strip, step, step - off) <= least ||
		    count_shape_changes(strip, step, step + off) <= least)
			return false;
	return true;
}

static struct sheet cut_into(const struct strip *strip, int count)
{
	return (struct sheet){.columns = strip->upright ? 1 : count,
			      .rows = strip->upright ? count : 1};
}

struct sheet sheet_guess(const struct bitmap *picture, struct sheet *other)
{
	struct strip strip = {
		.picture = picture,
		.upright = picture->height > picture->width,
		.length = int_max(picture->width, picture->height),
		.side = int_min(picture->width, picture->height),
	};
	int squares = sheet_strip_length(picture->width, picture->height), best = 1, most = 1;

	*other = cut_into(&strip, 1);
	if (squares == 1)
		return *other;
	for (int line = 0; line < strip.length; line++)
		for (int across = 0; across < strip.side && !strip.has_sprite[line]; across++)
			strip.has_sprite[line] = is_sprite(&strip, line, across);
	for (int count = 2; count <= squares * FRAMES_TO_A_SQUARE_MAX; count++) {
		int step = strip.length / count;

		if (strip.length % count != 0 || step < FRAME_LENGTH_MIN)
			continue;

		int frames = has_full_frames(&strip, step) || shapes_repeat(&strip, step)
				     ? count
				     : count_sprites(&strip, step);
		if (frames > most) {
			most = frames;
			best = count;
		}
	}
	if (best == squares && most == squares)
		return cut_into(&strip, squares);
	*other = cut_into(&strip, best);
	return cut_into(&strip, 1);
}
