/* The chip's map as a place: what is solid, and what is in sight. Positions are in cells. */
#pragma once

#include <stdbool.h>

/* Half the player's width. Much closer to a wall, the chip's arithmetic overflows. */
#define MAZE_BODY_RADIUS 0.275

struct maze_hit {
	double distance;
	int wall; /* its type, 1..3 */
};

bool maze_is_wall(double x, double y);

/* The first wall along (sin heading, cos heading). From inside a wall, that wall at distance 0. */
struct maze_hit maze_cast(double x, double y, double heading);

/*
 * Moves a round body, which slides along walls and around corners. One whose centre is inside a
 * wall moves freely until it is out.
 */
void maze_slide(double *x, double *y, double dx, double dy);
