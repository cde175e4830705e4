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
	int cells;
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

/* Squared, and weighted roughly as the eye is. */
static int distance(uint32_t a, uint32_t b)
{
	int red = (int)(a >> 16) - (int)(b >> 16);
	int green = (int)(a >> 8 & 0xff) - (int)(b >> 8 & 0xff);
	int blue = (int)(a & 0xff) - (int)(b & 0xff);

	return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

/* The palette is the first 16 of `usage`. */
static int nearest_index(const struct usage *usage, uint32_t rgb)
{
	int nearest = 0, least = INT_MAX;

	for (int index = 0; index < NYANCAT_COLOURS; index++) {
		int away = distance(rgb, colour_to_rgb(usage[index].colour));

		if (away < least) {
			least = away;
			nearest = index;
		}
	}
	return nearest;
}

/* In whole numbers, so that every machine chooses the same palette. */
static int64_t error_of(const struct usage *usage)
{
	int64_t error = 0;

	for (int left_out = NYANCAT_COLOURS; left_out < VGA_COLOURS; left_out++) {
		uint32_t rgb = colour_to_rgb(usage[left_out].colour);
		uint32_t shown = colour_to_rgb(usage[nearest_index(usage, rgb)].colour);

		error += (int64_t)sqrt(256.0 * usage[left_out].cells) * distance(rgb, shown);
	}
	return error;
}

static void swap(struct usage *a, struct usage *b)
{
	struct usage kept = *a;

	*a = *b;
	*b = kept;
}

static bool improve(struct usage *usage)
{
	int64_t before = error_of(usage), least = before;

	for (int chosen = 0; chosen < NYANCAT_COLOURS; chosen++)
		for (int other = NYANCAT_COLOURS; other < VGA_COLOURS; other++) {
			swap(&usage[chosen], &usage[other]);

			int64_t error = error_of(usage);
			if (error < least)
				least = error;
			else
				swap(&usage[chosen], &usage[other]);
		}
	return least < before;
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
		usage[colour] = (struct usage){.colour = (uint8_t)colour};
	for (int cell = 0; cell < cells; cell++) {
		uint32_t rgb = rgb_at(images, cell);
		uint8_t colour = colour_from_rgb(rgb);

		report.rounded |= colour_to_rgb(colour) != rgb;
		report.wanted += usage[colour].cells++ == 0;
	}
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
		improving = improve(usage);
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
