#include "world/maze.h"

#include <math.h>
#include <stddef.h>

#include "base/util.h"

/* Well under the radius, so that no stride carries the centre into a wall. */
#define STRIDE_MAX 0.1

bool maze_is_wall(const struct raybox_rom *rom, double x, double y)
{
	return raybox_map_cell(rom, (int)floor(x), (int)floor(y)) != 0;
}

static void fill(const struct raybox_rom *rom, struct maze_part *part, int x, int y)
{
	if (raybox_map_cell(rom, x, y) || maze_part_has(part, x, y))
		return;
	part->rows[y & 15] |= (uint16_t)(1U << (x & 15));
	part->size++;
	fill(rom, part, x - 1, y);
	fill(rom, part, x + 1, y);
	fill(rom, part, x, y - 1);
	fill(rom, part, x, y + 1);
}

struct maze_part maze_part(const struct raybox_rom *rom, int x, int y)
{
	struct maze_part part = {0};

	fill(rom, &part, x, y);
	return part;
}

struct maze_part maze_largest_part(const struct raybox_rom *rom)
{
	struct maze_part largest = {0};

	for (int y = 0; y < RAYBOX_MAP_SIZE; y++) {
		for (int x = 0; x < RAYBOX_MAP_SIZE; x++) {
			struct maze_part part =
				maze_part_has(&largest, x, y) ? largest : maze_part(rom, x, y);

			if (part.size > largest.size)
				largest = part;
		}
	}
	return largest;
}

struct maze_ray maze_ray(double heading)
{
	double x = sin(heading), y = cos(heading);

	return (struct maze_ray){
		{x > 0 ? 1 : -1, y > 0 ? 1 : -1},
		{(float)(1 / fmax(fabs(x), 1e-6)), (float)(1 / fmax(fabs(y), 1e-6))}};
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

static void push_out_of_walls(const struct raybox_rom *rom, double *x, double *y)
{
	/* Sides first, or the corners between a flat wall's cells would catch the body. */
	static const int neighbours[][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
					    {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
	double column = floor(*x), row = floor(*y);

	for (size_t i = 0; i < COUNT_OF(neighbours); i++)
		if (maze_is_wall(rom, column + neighbours[i][0], row + neighbours[i][1]))
			push_out_of_cell(x, y, column + neighbours[i][0], row + neighbours[i][1]);
}

void maze_slide(const struct raybox_rom *rom, double *x, double *y, double dx, double dy)
{
	int strides = (int)ceil(hypot(dx, dy) / STRIDE_MAX);

	/* Drift or a script may have left it closer to a wall than a stride. */
	if (strides > 0 && !maze_is_wall(rom, *x, *y))
		push_out_of_walls(rom, x, y);
	for (int i = 0; i < strides; i++) {
		*x += dx / strides;
		*y += dy / strides;
		if (!maze_is_wall(rom, *x, *y))
			push_out_of_walls(rom, x, y);
	}
}
