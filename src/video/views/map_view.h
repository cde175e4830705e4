/* The maze from above, with row 0 at the top. */
#pragma once

#include "chips/raybox/raybox.h"
#include "video/views/draw.h"

/* A map, and its place on a drawing. */
struct map_view {
	struct drawing *drawing;
	struct point corner;
	int cell_size;
	const struct raybox *chip; /* for its maze and its view */
};

enum {
	MAP_VIEW_ONE = 1024 /* a cell, as inside the tracer */
};

/* What stands for a wall type, 1..3, on the map. */
uint8_t map_view_wall_colour(int wall);

/* The walls alone, on black. */
void map_view_draw_maze(const struct map_view *map);

/* A line from the player to a point `reach` away, as far as the map goes. */
void map_view_draw_ray(const struct map_view *map, struct point reach, uint8_t colour);

/* A square of `size` pixels at a point `reach` away from the player, if that is on the map. */
void map_view_draw_mark(const struct map_view *map, struct point reach, int size, uint8_t colour);

/* A map with the player and the field of view. Set the view's place, and leave the rest zero. */
struct little_map {
	struct map_view view;
	bool is_drawn;
	uint64_t maze_generation;
	struct raybox_pov pov;
};

/* Redraws only around the player, unless `maze_generation` says that the walls may differ. */
void little_map_draw(struct little_map *map, const struct raybox *chip, uint64_t maze_generation);
