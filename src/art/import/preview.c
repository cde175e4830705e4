#include "art/import/preview.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "video/files/file_type.h"
#include "video/files/gif_file.h"
#include "video/files/still_file.h"

enum {
	SCALE = 4,
	SIDE = NYANCAT_CELLS * SCALE,
	FEW_COLUMNS = 4,
};

static void draw(const struct nyancat_rom *rom, int image, uint8_t *pixels, size_t pitch)
{
	for (size_t y = 0; y < SIDE; y++)
		for (size_t x = 0; x < SIDE; x++)
			pixels[y * pitch + x] = colour_swap_red_blue(
				rom->palette[rom->images[image].index[y / SCALE][x / SCALE]]);
}

static int write_gif(const char *path, const struct nyancat_rom *rom, struct problem *problem)
{
	uint8_t pixels[SIDE * SIDE];
	const struct surface surface = {pixels, SIDE, SIDE, SIDE, PIXEL_COLOUR};
	uint64_t ns = (uint64_t)rom->image_ms * NS_PER_MS;
	struct gif_file *gif;
	int result = gif_file_open(path, SIDE, SIDE, &gif, problem);

	if (result < 0)
		return result;
	for (int image = 0; image < rom->image_count && result == 0; image++) {
		draw(rom, image, pixels, SIDE);
		result = gif_file_add(gif, &surface, ns > GIF_FRAME_NS_MIN ? ns : GIF_FRAME_NS_MIN,
				      problem);
	}
	if (result == 0)
		result = gif_file_commit(gif, problem);
	gif_file_destroy(gif);
	return result;
}

static int write_png(const char *path, const struct nyancat_rom *rom, struct problem *problem)
{
	int columns = int_min(rom->image_count, FEW_COLUMNS);

	while (columns * columns < rom->image_count)
		columns++;

	int rows = (rom->image_count + columns - 1) / columns;
	size_t pitch = (size_t)columns * SIDE;
	uint8_t *pixels = calloc((size_t)rows * SIDE, pitch);
	if (!pixels)
		return problem_set(problem, -ENOMEM, "out of memory");
	for (int image = 0; image < rom->image_count; image++)
		draw(rom, image, pixels + (image / columns * pitch + image % columns) * SIDE,
		     pitch);

	struct surface surface = {pixels, pitch, columns * SIDE, rows * SIDE, PIXEL_COLOUR};
	int result = still_file_write(path, &surface, ORDER_RRGGBB, problem);
	free(pixels);
	return result;
}

int preview_write(const char *path, const struct nyancat_rom *rom, struct problem *problem)
{
	return (file_type_of(path) == FILE_GIF ? write_gif : write_png)(path, rom, problem);
}
