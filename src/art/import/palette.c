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
	int errors[VGA_COLOURS]; /* of showing each colour as this one */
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

/* Black, white and the six pure colours are in every paint program, so alone they prove nothing. */
bool palette_is_chip_art(const struct rgba_image *images, int count)
{
	const struct rgba *cells = (const struct rgba *)images;
	bool has_middle_level = false;
	int changes = 0;

	for (int cell = 0; cell < count * IMAGE_CELLS; cell++) {
		uint32_t rgb = rgb_at(images, cell);

		if (cells[cell].alpha % 255 != 0 || colour_to_rgb(colour_from_rgb(rgb)) != rgb)
			return false;
		has_middle_level |=
			cells[cell].red % 255 || cells[cell].green % 255 || cells[cell].blue % 255;
		changes += cell > 0 && rgb != rgb_at(images, cell - 1);
	}
	return has_middle_level || changes > count * IMAGE_CELLS / 4;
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

/* Gives one entry of the palette the colour that does most there. Returns whether that is new. */
static bool improve_entry(struct usage *usage, int used, int entry)
{
	int without[VGA_COLOURS]; /* each colour's error with the rest of the palette */
	int least = INT_MAX, best = entry;

	memcpy(without, usage[entry == 0].errors, sizeof(without));
	for (int other = 0; other < NYANCAT_COLOURS; other++)
		for (int colour = 0; colour < VGA_COLOURS && other != entry; colour++)
			without[colour] = int_min(without[colour], usage[other].errors[colour]);
	for (int tried = entry; tried < used; tried = int_max(tried + 1, NYANCAT_COLOURS)) {
		int error = 0;

		for (int colour = 0; colour < VGA_COLOURS; colour++)
			error += int_min(without[colour], usage[tried].errors[colour]);
		if (error < least) {
			least = error;
			best = tried;
		}
	}

	struct usage replaced = usage[entry];
	usage[entry] = usage[best];
	usage[best] = replaced;
	return best != entry;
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
	for (int colour = 0; colour < VGA_COLOURS; colour++) {
		/* A whole number, so that every machine chooses the same palette. */
		int weight = (int)sqrt(256.0 * usage[colour].cells);

		for (int shown = 0; shown < VGA_COLOURS; shown++)
			usage[shown].errors[colour] =
				rgb_distance(usage[colour].rgb, usage[shown].rgb) /
				(LEVEL_STEP * LEVEL_STEP) * weight;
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

	/* Until a whole round of the palette changes nothing. */
	for (int entry = 0, unchanged = 0;
	     report.wanted > NYANCAT_COLOURS && unchanged < NYANCAT_COLOURS; entry++)
		unchanged = improve_entry(usage, report.wanted, entry % NYANCAT_COLOURS)
				    ? 0
				    : unchanged + 1;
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
