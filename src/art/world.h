/* A maze and its walls for the ray caster, and the two hex files that they are stored in. */
#pragma once

#include "art/file_pair.h"
#include "chips/raybox/registers.h"
#include "world/maze.h"

#define WORLD_MAP_FILE "raybox-map.hex"
#define WORLD_TEXTURES_FILE "raybox-textures.hex"

enum {
	WORLD_WALL_TYPES = 3,
};

/* The middle of a cell, and a heading: 0 faces down the map, 90 right, 180 up and 270 left. */
struct world_place {
	int x, y, degrees;
};

struct world {
	struct raybox_rom rom; /* first, so that a pointer to it is one to the world */
	struct raybox_pov start;
};

/* The map and the textures, of a struct world. docs/worlds.md has the format. */
extern const struct pair_file world_files[2];

/* With the stock textures and no walls. Returns NULL without memory. */
struct world *world_new(void);

/* Reads the pair in `folder`/`name`. Returns 0, -ENOENT if it has no map, or another -errno. */
int world_load(const char *folder, const char *name, struct world **result,
	       struct problem *problem);

/* Accepts NULL. */
void world_free(struct world *world);

/* The cell must be floor so far. */
void world_set_wall(struct world *world, int x, int y, int wall);

/* How many cells have that type of wall, or with 0 are floor. */
int world_count_cells(const struct world *world, int wall);

/* The wall straight ahead. */
struct maze_hit world_look(const struct world *world, struct world_place place);

/* Starts where the view is longest, in one of these cells of floor. */
void world_start_in(struct world *world, const struct maze_part *cells);

/* The cell that the start is in, and its heading. */
struct world_place world_start_place(const struct world *world);

struct raybox_pov world_place_to_pov(struct world_place place);
