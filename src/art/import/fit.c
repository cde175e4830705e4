#include "art/import/fit.h"

#include <string.h>

#include "chips/vga.h"

enum {
	DRAWING_CONTRAST_MIN = 12, /* of 255; any less is a plain surface's noise */
};

/*
 * What one cell covers along an axis. With `cells` cells over `blocks` blocks, the unit is such
 * that a block is `cells` long and a cell is `blocks` long, so that every overlap is a whole
 * number.
 */
struct cover {
	int start, end;
	int block_length;
};

int fit_find_block(const struct bitmap *frame, int block)
{
	block = (int)common_divisor(block, common_divisor(frame->width, frame->height));
	for (int y = 0; y < frame->height && block > 1; y++) {
		const struct rgba *row = bitmap_row(frame, y);
		const struct rgba *above = y > 0 ? row - frame->pitch : NULL;

		if (above && memcmp(row, above, (size_t)frame->width * 4) == 0)
			continue;
		for (int x = 0; x < frame->width; x++) {
			if (x > 0 && !rgba_look_alike(row[x], row[x - 1]))
				block = (int)common_divisor(x, block);
			if (above && !rgba_look_alike(row[x], above[x]))
				block = (int)common_divisor(y, block);
		}
	}
	return block;
}

/* Centred on the chip's square, but moved up as far as it takes to stay within `rows`. */
static struct rect padded(int across, int down, int rows, bool keep_pixels_even)
{
	int times = int_min(FIT_CELLS / across, rows / down);
	int width = across * times, height = down * times;

	if (times == 0 || !keep_pixels_even) {
		width = int_clamp((across * rows + down / 2) / down, 1, FIT_CELLS);
		height = int_clamp((down * FIT_CELLS + across / 2) / across, 1, rows);
	}
	return (struct rect){(FIT_CELLS - width) / 2,
			     int_min((FIT_CELLS - height) / 2, rows - height), width, height};
}

struct fit fit_plan(const struct bitmap *frame, int block, enum fit_mode mode, int rows)
{
	int across = frame->width / block, down = frame->height / block;
	struct fit fit = {block, {0, 0, across, down}, {0, 0, FIT_CELLS, FIT_CELLS}};

	if (mode == FIT_CROP) {
		int side = int_min(across, down);

		fit.from = (struct rect){(across - side) / 2, (down - side) / 2, side, side};
	} else if (mode != FIT_STRETCH) {
		fit.to = padded(across, down, rows, mode == FIT_PAD);
	}
	return fit;
}

static struct cover cover_of(int cell, int cells, int blocks)
{
	int start = cell * blocks;

	/* Enlarging takes the one block at the cell's middle, so that edges stay sharp. */
	if (blocks < cells)
		return (struct cover){start + blocks / 2, start + blocks / 2 + 1, cells};
	return (struct cover){start, start + blocks, cells};
}

static uint32_t overlap(struct cover cover, int block)
{
	return (uint32_t)(int_min(cover.end, (block + 1) * cover.block_length) -
			  int_max(cover.start, block * cover.block_length));
}

/* Colours weighted by their opacity, so that a transparent pixel's colour counts for nothing. */
struct sum {
	uint32_t red, green, blue, alpha;
};

/* Nearly all of a large picture's time goes here, so this loop is one that compilers vectorise. */
static inline void add_row(struct sum *restrict sums, const struct rgba *restrict row, int count,
			   int step, uint16_t weight)
{
	for (int x = 0; x < count; x++, row += step) {
		uint16_t opacity = (uint16_t)(weight * row->alpha);

		sums[x].red += (uint32_t)opacity * row->red;
		sums[x].green += (uint32_t)opacity * row->green;
		sums[x].blue += (uint32_t)opacity * row->blue;
		sums[x].alpha += opacity;
	}
}

/* Adds up, column by column, the rows of blocks that a row of cells covers. */
static void sum_rows(const struct fit *fit, const struct bitmap *frame, struct cover down,
		     struct sum *sums)
{
	memset(sums, 0, (size_t)fit->from.width * sizeof(*sums));
	for (int y = down.start / down.block_length; y * down.block_length < down.end; y++) {
		const struct rgba *row = bitmap_row(frame, (fit->from.y + y) * fit->block) +
					 (size_t)fit->from.x * (size_t)fit->block;

		if (fit->block == 1)
			add_row(sums, row, fit->from.width, 1, (uint16_t)overlap(down, y));
		else
			add_row(sums, row, fit->from.width, fit->block, (uint16_t)overlap(down, y));
	}
}

static struct rgba average(const struct sum *sums, struct cover across, struct cover down)
{
	double red = 0, green = 0, blue = 0, alpha = 0;

	for (int x = across.start / across.block_length; x * across.block_length < across.end;
	     x++) {
		double weight = overlap(across, x);

		red += weight * sums[x].red;
		green += weight * sums[x].green;
		blue += weight * sums[x].blue;
		alpha += weight * sums[x].alpha;
	}

	double area = (across.end - across.start) * (down.end - down.start);
	double scale = alpha > 0 ? 1 / alpha : 0;
	return (struct rgba){(uint8_t)(red * scale + 0.5), (uint8_t)(green * scale + 0.5),
			     (uint8_t)(blue * scale + 0.5), (uint8_t)(alpha / area + 0.5)};
}

void fit_frame(const struct fit *fit, const struct bitmap *frame, struct rgba_image *image)
{
	struct sum sums[PICTURE_SIDE_MAX];

	*image = (struct rgba_image){0};
	for (int row = 0; row < fit->to.height; row++) {
		struct cover down = cover_of(row, fit->to.height, fit->from.height);
		struct rgba *cells = &image->cells[fit->to.y + row][fit->to.x];

		sum_rows(fit, frame, down, sums);
		for (int column = 0; column < fit->to.width; column++)
			cells[column] = average(
				sums, cover_of(column, fit->to.width, fit->from.width), down);
	}
}

bool fit_has_transparency(const struct rgba_image *image, struct rect area)
{
	uint8_t alpha = 255;

	for (int y = area.y; y < area.y + area.height; y++)
		for (int x = area.x; x < area.x + area.width; x++)
			alpha &= image->cells[y][x].alpha;
	return alpha < 255;
}

bool fit_strengthen(struct rgba_image *images, int count)
{
	struct rgba *cells = (struct rgba *)images, *end = (struct rgba *)(images + count);
	int strongest = 0;

	for (const struct rgba *cell = cells; cell < end && strongest < 128; cell++)
		strongest = int_max(strongest, cell->alpha);
	if (strongest == 0 || strongest >= 128)
		return false;
	for (struct rgba *cell = cells; cell < end; cell++)
		cell->alpha = (uint8_t)(cell->alpha * 255 / strongest);
	return true;
}

/* The cells of `area` are numbered by frame, row and column. */
static struct rgba *cell_in(struct rgba_image *images, struct rect area, int number)
{
	int row = number / area.width;

	return &images[row / area.height]
			.cells[area.y + row % area.height][area.x + number % area.width];
}

bool fit_stretch_contrast(struct rgba_image *images, int count, struct rect area)
{
	uint8_t first = colour_from_rgb(rgba_to_rgb(*cell_in(images, area, 0)));
	int cells = count * area.width * area.height, widest = 0;
	int low[3] = {255, 255, 255}, range[3] = {0}, high[3] = {0};

	for (int i = 0; i < cells; i++) {
		const struct rgba *cell = cell_in(images, area, i);

		if (cell->alpha < 255 || colour_from_rgb(rgba_to_rgb(*cell)) != first)
			return false;
		for (int c = 0; c < 3; c++) {
			low[c] = int_min(low[c], ((const uint8_t *)cell)[c]);
			high[c] = int_max(high[c], ((const uint8_t *)cell)[c]);
			range[c] = high[c] - low[c];
			widest = int_max(widest, range[c]);
		}
	}
	if (widest < DRAWING_CONTRAST_MIN)
		return false;
	/* The widest channel comes to span 0 to 255, and one that does not vary keeps its level. */
	for (int c = 0; c < 3; c++) {
		int base = low[c] * (255 - range[c] * 255 / widest) / (255 - range[c]);

		for (int i = 0; i < cells; i++) {
			uint8_t *level = (uint8_t *)cell_in(images, area, i) + c;

			*level = (uint8_t)(base + (*level - low[c]) * 255 / widest);
		}
	}
	return true;
}

/* Whether the background shows in the cell or next to it. */
static bool is_outline(const struct rgba_image *image, struct rect area, int x, int y)
{
	int left = int_max(x - 1, area.x), top = int_max(y - 1, area.y);

	return fit_has_transparency(
		image, (struct rect){left, top, int_min(x + 2, area.x + area.width) - left,
				     int_min(y + 2, area.y + area.height) - top});
}

/* From 0 to 1. One level of green is hard to see at all, and one of grey makes a dim picture. */
static double how_lost(struct rgba cell, uint32_t background)
{
	int distance = rgb_distance(rgba_to_rgb(cell), background);

	if (distance <= rgb_distance(0, 0x005500))
		return 1;
	return distance <= rgb_distance(0, 0x555555) ? 0.2 : 0;
}

/* The share of the outline that is too like the background. */
static double share_lost(const struct rgba_image *images, int count, struct rect area,
			 uint32_t background)
{
	double all = 0, lost = 0;

	for (const struct rgba_image *image = images; image < images + count; image++) {
		if (!fit_has_transparency(image, area))
			continue;
		for (int y = area.y; y < area.y + area.height; y++)
			for (int x = area.x; x < area.x + area.width; x++) {
				struct rgba cell = image->cells[y][x];

				if (cell.alpha == 0 || !is_outline(image, area, x, y))
					continue;
				all += cell.alpha;
				lost += cell.alpha * how_lost(cell, background);
			}
	}
	return all > 0 ? lost / all : 0;
}

uint32_t fit_choose_background(const struct rgba_image *images, int count, struct rect area)
{
	static const uint32_t choices[] = {0x000000, 0xffffff, 0xaaaaaa, 0x555555};
	const double tolerable = 0.1, worth_changing = 0.01;
	uint32_t best = 0;
	double least = 2;

	for (size_t i = 0; i < COUNT_OF(choices) && least > tolerable; i++) {
		double lost = share_lost(images, count, area, choices[i]);

		if (lost < least - worth_changing) {
			least = lost;
			best = choices[i];
		}
	}
	return best;
}

void fit_fill_background(struct rgba_image *image, uint32_t background)
{
	struct rgba back = {(uint8_t)(background >> 16), (uint8_t)(background >> 8),
			    (uint8_t)background, 255};

	for (int row = 0; row < FIT_CELLS; row++)
		for (int column = 0; column < FIT_CELLS; column++)
			image->cells[row][column] = rgba_over(image->cells[row][column], back);
}
