/* A ROM's map as a place: what is solid, and what is in sight. Positions are in cells. */
#pragma once

#include <stdbool.h>

#include "chips/raybox/rom.h"

/* Half the player's width. Much closer to a wall, the chip's arithmetic overflows. */
#define MAZE_BODY_RADIUS 0.275

bool maze_is_wall(const struct raybox_rom *rom, double x, double y);

/* Floor that can be walked without passing a wall. */
struct maze_part {
	int size;
	uint16_t rows[RAYBOX_MAP_SIZE]; /* bit x is set for each cell */
};

static inline bool maze_part_has(const struct maze_part *part, int x, int y)
{
	return part->rows[y & 15] >> (x & 15) & 1;
}

/* The part that a cell is in, which is empty for a wall. */
struct maze_part maze_part(const struct raybox_rom *rom, int x, int y);
struct maze_part maze_largest_part(const struct raybox_rom *rom);

/* A direction, in the form that casting needs. Each pair is for x and y. */
struct maze_ray {
	int step[2];
	float spacing[2]; /* along the ray, between grid lines */
};

struct maze_hit {
	float distance;
	int wall; /* its type, 1..3, or 0 if there is none within the limit */
};

/* Along (sin heading, cos heading). */
struct maze_ray maze_ray(double heading);

/* The first wall from a place, which is not negative. Inside a wall, that one at distance 0. */
static inline struct maze_hit maze_cast(const uint32_t map[RAYBOX_MAP_SIZE], float x, float y,
					const struct maze_ray *ray, float limit)
{
	int column = (int)x, row = (int)y;
	float next_x =
		(ray->step[0] > 0 ? (float)column + 1 - x : x - (float)column) * ray->spacing[0];
	float next_y = (ray->step[1] > 0 ? (float)row + 1 - y : y - (float)row) * ray->spacing[1];
	struct maze_hit hit = {0};

	while (!(hit.wall = raybox_cell_in(map, column, row))) {
		hit.distance = next_x < next_y ? next_x : next_y;
		if (hit.distance >= limit)
			break;
		if (next_x < next_y) {
			next_x += ray->spacing[0];
			column += ray->step[0];
		} else {
			next_y += ray->spacing[1];
			row += ray->step[1];
		}
	}
	return hit;
}

/*
 * Moves a round body, which slides along walls and around corners. One whose centre is inside a
 * wall moves freely until it is out.
 */
void maze_slide(const struct raybox_rom *rom, double *x, double *y, double dx, double dy);
