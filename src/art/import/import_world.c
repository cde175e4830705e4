/* A typed map, and pictures for its walls, into a world. */
#include <fnmatch.h>
#include <string.h>

#include "art/import/import.h"
#include "art/import/plan.h"

/* Each channel drops a level, as on the stock walls, but none drops below `lowest`. */
static uint8_t darker(uint8_t colour, int lowest)
{
	for (int shift = 0; shift < 6; shift += 2)
		if ((colour >> shift & 3) > lowest)
			colour = (uint8_t)(colour - (1 << shift));
	return colour;
}

/* Counts the neighbours that differ on the lit side, and would look alike on the dark one. */
static int edges_lost(const struct raybox_rom *rom, int texture, int lowest)
{
	const uint8_t(*lit)[RAYBOX_TEXELS] = rom->textures[texture];
	int lost = 0;

	for (int u = 1; u < RAYBOX_TEXELS; u++)
		for (int v = 1; v < RAYBOX_TEXELS; v++) {
			uint8_t here = lit[u][v], left = lit[u - 1][v], below = lit[u][v - 1];

			lost += here != left && darker(here, lowest) == darker(left, lowest);
			lost += here != below && darker(here, lowest) == darker(below, lowest);
		}
	return lost;
}

/*
 * On each face of a wall the chip counts u from the viewer's left, and v from the floor. Four
 * levels can't all drop and stay apart, so the two that merge are those with less of the drawing.
 */
static void make_textures(const struct rgba_image *image, struct raybox_rom *rom, int type)
{
	int dark = 2 * type, lit = dark + 1;

	for (int u = 0; u < RAYBOX_TEXELS; u++)
		for (int v = 0; v < RAYBOX_TEXELS; v++)
			rom->textures[lit][u][v] = colour_from_rgb(
				rgba_to_rgb(image->cells[RAYBOX_TEXELS - 1 - v][u]));

	int lowest = edges_lost(rom, lit, 1) < edges_lost(rom, lit, 0);
	for (int u = 0; u < RAYBOX_TEXELS; u++)
		for (int v = 0; v < RAYBOX_TEXELS; v++)
			rom->textures[dark][u][v] = darker(rom->textures[lit][u][v], lowest);
}

static int read_wall(const char *path, int type, const struct import_settings *settings,
		     struct world *world, FILE *notes, struct problem *problem)
{
	struct picture_file picture;
	struct rgba_image image;
	int result = picture_file_open(&picture, path, problem);

	if (result == 0) {
		fprintf(notes, "Wall %d is %s%s, %dx%d.%s\n", type,
			picture.frames > 1 ? "the first frame of " : "", path, picture.width,
			picture.height,
			world_count_cells(world, type) ? "" : " The map has no such wall.");
		result = convert_wall(&picture, settings, &image, notes, problem);
	}
	if (result == 0)
		make_textures(&image, &world->rom, type);
	picture_file_close(&picture);
	return result;
}

static bool is_plan(const char *path)
{
	return fnmatch("*.@(txt|map)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool import_is_world(const char *path)
{
	return is_plan(path) || file_pair_exists(world_files, path);
}

int import_world(char *const *paths, int count, const struct import_settings *settings,
		 struct world *world, FILE *notes, struct problem *problem)
{
	int result = is_plan(paths[0]) ? plan_read(paths[0], world, notes, problem)
				       : file_pair_read(world_files, paths[0], world, problem);

	for (int type = 1; type < count && result == 0; type++)
		if (strcmp(paths[type], "-") != 0)
			result = read_wall(paths[type], type, settings, world, notes, problem);
	return result;
}
