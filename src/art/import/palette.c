/*
 * Each cell first goes to the nearest of the 64 colours. If more than 16 are then in use, the
 * palette starts as the 16 commonest, and any one is swapped for another for as long as that lowers
 * the error. A colour's share of the error grows with the square root of its area, not the area:
 * red eyes of 16 cells count as 4, and one of many blues over 200 cells as 14. The eyes are far
 * from any blue, and the blue is next to another, so the eyes win the entry.
 */
#include "art/import/palette.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
	LEVEL_STEP = 85, /* between two levels of a channel */
};

/* Colours are BBGGRR here, as in the rest of beamd. */
struct usage {
	uint8_t colour;
	uint32_t rgb;
	int cells;
	int weight; /* a whole number, so that every machine chooses the same palette */
};

void palette_dither(struct rgba_image *image)
{
	static const int bayer[4][4] = {
		{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

	for (int row = 0; row < NYANCAT_CELLS; row++)
		for (int column = 0; column < NYANCAT_CELLS; column++) {
			int offset = (2 * bayer[row % 4][column % 4] - 15) * LEVEL_STEP / 32;
			uint8_t *cell = (uint8_t *)&image->cells[row][column];

			for (int channel = 0; channel < 3; channel++)
				cell[channel] = (uint8_t)int_clamp(cell[channel] + offset, 0, 255);
		}
}

static uint32_t rgb_at(const struct rgba_image *images, int cell)
{
	return rgba_to_rgb(((const struct rgba *)images)[cell]);
}

bool palette_is_exact(const struct rgba_image *images, int count)
{
	for (int cell = 0; cell < count * IMAGE_CELLS; cell++) {
		uint32_t rgb = rgb_at(images, cell);

		if (((const struct rgba *)images)[cell].alpha % 255 != 0 ||
		    colour_to_rgb(colour_from_rgb(rgb)) != rgb)
			return false;
	}
	return true;
}

/* The palette is the first 16 of `usage`. */
static int nearest_index(const struct usage *usage, uint32_t rgb)
{
	int nearest = 0, least = INT_MAX;

	for (int index = 0; index < NYANCAT_COLOURS; index++) {
		int away = rgb_distance(rgb, usage[index].rgb);

		if (away < least) {
			least = away;
			nearest = index;
		}
	}
	return nearest;
}

static void swap(struct usage *a, struct usage *b)
{
	struct usage kept = *a;

	*a = *b;
	*b = kept;
}

/* Gives one entry of the palette the colour that does most there. Returns whether that is new. */
static bool improve_entry(struct usage *usage, int used, int entry)
{
	int without[VGA_COLOURS]; /* each colour's distance from the rest of the palette */
	int64_t least = INT64_MAX;
	int best = entry;

	for (int i = 0; i < used; i++) {
		without[i] = INT_MAX;
		for (int other = 0; other < NYANCAT_COLOURS; other++)
			if (other != entry)
				without[i] = int_min(without[i],
						     rgb_distance(usage[i].rgb, usage[other].rgb));
	}
	for (int tried = entry; tried < used; tried = int_max(tried + 1, NYANCAT_COLOURS)) {
		int64_t error = 0;

		for (int i = 0; i < used; i++)
			error += (int64_t)usage[i].weight *
				 int_min(without[i], rgb_distance(usage[i].rgb, usage[tried].rgb));
		if (error < least) {
			least = error;
			best = tried;
		}
	}
	swap(&usage[entry], &usage[best]);
	return best != entry;
}

/* The first `used` of `usage` are the colours that the pictures have. */
static bool improve(struct usage *usage, int used)
{
	bool improved = false;

	for (int entry = 0; entry < NYANCAT_COLOURS; entry++)
		improved |= improve_entry(usage, used, entry);
	return improved;
}

static int commonest_first(const void *left, const void *right)
{
	const struct usage *a = left, *b = right;

	return a->cells != b->cells ? b->cells - a->cells : a->colour - b->colour;
}

static struct palette_report count_usage(const struct rgba_image *images, int cells,
					 struct usage *usage)
{
	struct palette_report report = {0};

	for (int colour = 0; colour < VGA_COLOURS; colour++)
		usage[colour] = (struct usage){.colour = (uint8_t)colour,
					       .rgb = colour_to_rgb((uint8_t)colour)};
	for (int cell = 0; cell < cells; cell++) {
		uint32_t rgb = rgb_at(images, cell);
		uint8_t colour = colour_from_rgb(rgb);

		report.rounded |= colour_to_rgb(colour) != rgb;
		report.wanted += usage[colour].cells++ == 0;
	}
	for (int colour = 0; colour < VGA_COLOURS; colour++)
		usage[colour].weight = (int)sqrt(256.0 * usage[colour].cells);
	qsort(usage, VGA_COLOURS, sizeof(*usage), commonest_first);
	return report;
}

struct palette_report palette_reduce(const struct rgba_image *images, int count,
				     struct rom_buffer *buffer)
{
	struct usage usage[VGA_COLOURS];
	struct palette_report report = count_usage(images, count * IMAGE_CELLS, usage);
	uint8_t index_plus_one[VGA_COLOURS] = {0};

	for (bool improving = report.wanted > NYANCAT_COLOURS; improving;)
		improving = improve(usage, report.wanted);
	qsort(usage, NYANCAT_COLOURS, sizeof(*usage), commonest_first);
	for (int index = 0; index < int_min(report.wanted, NYANCAT_COLOURS); index++) {
		buffer->rom.palette[index] = colour_swap_red_blue(usage[index].colour);
		index_plus_one[usage[index].colour] = (uint8_t)(index + 1);
	}
	for (int cell = 0; cell < count * IMAGE_CELLS; cell++) {
		uint32_t rgb = rgb_at(images, cell);
		int index = index_plus_one[colour_from_rgb(rgb)] - 1;

		((uint8_t *)buffer->images)[cell] =
			(uint8_t)(index >= 0 ? index : nearest_index(usage, rgb));
	}
	buffer->rom.image_count = count;
	return report;
}
