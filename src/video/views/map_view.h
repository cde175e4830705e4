/* The maze from above, with row 0 at the top. */
#pragma once

#include "chips/raybox/raybox.h"
#include "video/views/draw.h"

/* Draws the maze with the player on it over one corner of a canvas, turned to suit it. */
void map_view_overlay(struct canvas *canvas, const struct raybox *chip, bool sideways);

/* A map that lies wholly on its canvas. */
struct map_view {
	struct canvas *canvas;
	struct point corner;
	int cell_size;
	bool sideways;             /* turned clockwise, as the ray caster's picture is */
	const struct raybox *chip; /* for its maze and its view */
};

enum {
	MAP_VIEW_ONE = 1024 /* a cell, as inside the tracer */
};

/* What stands for a wall type, 1..3, on the map. */
uint8_t map_view_wall_colour(int wall);

void map_view_draw_maze(const struct map_view *map);

/* A line from the player to a point `reach` away, as far as the map goes. */
void map_view_draw_ray(const struct map_view *map, struct point reach, uint8_t colour);

/* A square of `size` pixels at a point `reach` away from the player, if that is on the map. */
void map_view_draw_mark(const struct map_view *map, struct point reach, int size, uint8_t colour);
