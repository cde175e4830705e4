#include "world/maze.h"

#include <math.h>
#include <stddef.h>

#include "base/util.h"
#include "chips/raybox/rom.h"

/* Well under the radius, so that no stride carries the centre into a wall. */
#define STRIDE_MAX 0.1

bool maze_is_wall(double x, double y)
{
	return raybox_map_cell(&raybox_stock_rom, (int)floor(x), (int)floor(y)) != 0;
}

/* A ray's progress across one axis's grid lines. */
struct crossing {
	int cell, direction;
	double next, spacing; /* distances along the ray */
};

static struct crossing crossing_start(double position, double ray)
{
	double cell = floor(position), spacing = 1 / fmax(fabs(ray), 1e-9);
	double gap = ray > 0 ? cell + 1 - position : position - cell;

	return (struct crossing){(int)cell, ray > 0 ? 1 : -1, gap * spacing, spacing};
}

struct maze_hit maze_cast(double x, double y, double heading)
{
	struct crossing across = crossing_start(x, sin(heading));
	struct crossing down = crossing_start(y, cos(heading));
	struct maze_hit hit = {0};

	/* The border is unbroken, so this ends. */
	while (!(hit.wall = raybox_map_cell(&raybox_stock_rom, across.cell, down.cell))) {
		struct crossing *nearer = across.next < down.next ? &across : &down;

		hit.distance = nearer->next;
		nearer->next += nearer->spacing;
		nearer->cell += nearer->direction;
	}
	return hit;
}

static void push_out_of_cell(double *x, double *y, double left, double top)
{
	double dx = *x - fmin(fmax(*x, left), left + 1), dy = *y - fmin(fmax(*y, top), top + 1);
	double distance = hypot(dx, dy);

	if (distance >= MAZE_BODY_RADIUS)
		return;
	if (distance == 0) {
		/* Exactly on the cell's edge, where only its centre gives a direction. */
		*x += (*x - (left + 0.5)) * STRIDE_MAX;
		*y += (*y - (top + 0.5)) * STRIDE_MAX;
		return;
	}
	*x += dx * (MAZE_BODY_RADIUS / distance - 1);
	*y += dy * (MAZE_BODY_RADIUS / distance - 1);
}

static void push_out_of_walls(double *x, double *y)
{
	/* Sides first, or the corners between a flat wall's cells would catch the body. */
	static const int neighbours[][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
					    {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
	double column = floor(*x), row = floor(*y);

	for (size_t i = 0; i < COUNT_OF(neighbours); i++)
		if (maze_is_wall(column + neighbours[i][0], row + neighbours[i][1]))
			push_out_of_cell(x, y, column + neighbours[i][0], row + neighbours[i][1]);
}

void maze_slide(double *x, double *y, double dx, double dy)
{
	int strides = (int)ceil(hypot(dx, dy) / STRIDE_MAX);

	/* Drift or a script may have left it closer to a wall than a stride. */
	if (strides > 0 && !maze_is_wall(*x, *y))
		push_out_of_walls(x, y);
	for (int i = 0; i < strides; i++) {
		*x += dx / strides;
		*y += dy / strides;
		if (!maze_is_wall(*x, *y))
			push_out_of_walls(x, y);
	}
}
