#include "art/import/fit.h"

#include <string.h>

/*
 * What one cell covers along an axis. With `cells` cells over `blocks` blocks, the unit is such
 * that a block is `cells` long and a cell is `blocks` long, so that every overlap is a whole
 * number.
 */
struct cover {
	int start, end;
	int block_length;
};

static int common_divisor(int a, int b)
{
	while (b != 0) {
		int rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/* Editors leave any colour under a transparent pixel. */
static bool look_alike(const uint8_t *a, const uint8_t *b)
{
	return memcmp(a, b, 4) == 0 || (a[3] == 0 && b[3] == 0);
}

int fit_find_block(const struct bitmap *frame, int block)
{
	block = common_divisor(block, common_divisor(frame->width, frame->height));
	for (int y = 0; y < frame->height && block > 1; y++) {
		const uint8_t(*row)[4] = frame->pixels + (size_t)y * frame->pitch;
		const uint8_t(*above)[4] = y > 0 ? row - frame->pitch : NULL;

		if (above && memcmp(row, above, (size_t)frame->width * 4) == 0)
			continue;
		for (int x = 0; x < frame->width; x++) {
			if (x > 0 && !look_alike(row[x], row[x - 1]))
				block = common_divisor(x, block);
			if (above && !look_alike(row[x], above[x]))
				block = common_divisor(y, block);
		}
	}
	return block;
}

static int padded_side(int side, int longest)
{
	if (longest <= NYANCAT_CELLS)
		return side * (NYANCAT_CELLS / longest);
	return int_max(1, (side * NYANCAT_CELLS + longest / 2) / longest);
}

struct fit fit_plan(int width, int height, int block, enum fit_mode mode)
{
	int across = width / block, down = height / block;
	struct fit fit = {block, {0, 0, across, down}, {0, 0, NYANCAT_CELLS, NYANCAT_CELLS}};

	if (mode == FIT_CROP) {
		int side = int_min(across, down);

		fit.from = (struct rect){(across - side) / 2, (down - side) / 2, side, side};
	} else if (mode == FIT_PAD) {
		fit.to.width = padded_side(across, int_max(across, down));
		fit.to.height = padded_side(down, int_max(across, down));
		fit.to.x = (NYANCAT_CELLS - fit.to.width) / 2;
		fit.to.y = int_clamp(FIT_VISIBLE_ROWS - fit.to.height, 0,
				     (NYANCAT_CELLS - fit.to.height) / 2);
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

/* Adds up the covered blocks: their colours weighted by opacity, and in [3] the opacity itself. */
static void add_blocks(const struct fit *fit, const struct bitmap *frame, struct cover across,
		       struct cover down, uint64_t sums[4])
{
	int first = across.start / across.block_length;

	for (int y = down.start / down.block_length; y * down.block_length < down.end; y++) {
		size_t row = (size_t)(fit->from.y + y) * frame->pitch + (size_t)fit->from.x;
		uint32_t row_sums[4] = {0};

		for (int x = first; x * across.block_length < across.end; x++) {
			const uint8_t *pixel =
				frame->pixels[(row + (size_t)x) * (size_t)fit->block];
			uint32_t weight = overlap(across, x) * pixel[3];

			row_sums[0] += weight * pixel[0];
			row_sums[1] += weight * pixel[1];
			row_sums[2] += weight * pixel[2];
			row_sums[3] += weight;
		}
		for (int channel = 0; channel < 4; channel++)
			sums[channel] += (uint64_t)row_sums[channel] * overlap(down, y);
	}
}

/* `cell` holds the background. Returns whether that shows through. */
static bool fit_cell(const struct fit *fit, const struct bitmap *frame, int column, int row,
		     uint8_t cell[3])
{
	struct cover across = cover_of(column, fit->to.width, fit->from.width);
	struct cover down = cover_of(row, fit->to.height, fit->from.height);
	uint64_t whole =
		(uint64_t)(across.end - across.start) * (uint64_t)(down.end - down.start) * 255;
	uint64_t sums[4] = {0};

	add_blocks(fit, frame, across, down, sums);

	uint64_t clear = whole - sums[3];
	for (int channel = 0; channel < 3; channel++)
		cell[channel] =
			(uint8_t)((sums[channel] + clear * cell[channel] + whole / 2) / whole);
	return clear > 0;
}

bool fit_frame(const struct fit *fit, const struct bitmap *frame, const uint8_t background[3],
	       struct rgb_image *image)
{
	bool shows_through = false;

	for (int row = 0; row < NYANCAT_CELLS; row++)
		for (int column = 0; column < NYANCAT_CELLS; column++)
			memcpy(image->cells[row][column], background, 3);
	for (int row = 0; row < fit->to.height; row++)
		for (int column = 0; column < fit->to.width; column++)
			shows_through |=
				fit_cell(fit, frame, column, row,
					 image->cells[fit->to.y + row][fit->to.x + column]);
	return shows_through;
}
