#include "video/views/map_view.h"

enum {
	MAP_SPAN = RAYBOX_MAP_SIZE * MAP_VIEW_ONE,
	POV_SCALE = MAP_VIEW_ONE / RAYBOX_POV_ONE,
	OVERLAY_CELL = 8,
	OVERLAY_MARGIN = 8,
	CONE_RAYS = 16, /* on each side of the middle one; enough to leave no gaps */
};

uint8_t map_view_wall_colour(int wall)
{
	static const uint8_t colours[] = {INK_BLACK, INK(1, 2, 1), INK(0, 1, 3), INK(3, 0, 2)};

	return colours[wall];
}

static struct rect bounds(const struct map_view *map)
{
	int side = RAYBOX_MAP_SIZE * map->cell_size;

	return (struct rect){map->corner.x, map->corner.y, side, side};
}

/* Counts in cells or in pixels, of which the map has `side` each way. */
static struct point turned(const struct map_view *map, struct point point, int side)
{
	return map->sideways ? (struct point){side - 1 - point.y, point.x} : point;
}

/* The maze repeats, so a player beyond its edge is shown in the matching cell. */
static struct point reached(const struct map_view *map, struct point reach)
{
	return (struct point){map->chip->registers.pov.player_x * POV_SCALE % MAP_SPAN + reach.x,
			      map->chip->registers.pov.player_y * POV_SCALE % MAP_SPAN + reach.y};
}

static struct point to_pixel(const struct map_view *map, struct point place)
{
	struct point pixel = {place.x * map->cell_size / MAP_VIEW_ONE,
			      place.y * map->cell_size / MAP_VIEW_ONE};

	pixel = turned(map, pixel, bounds(map).width);
	return (struct point){map->corner.x + pixel.x, map->corner.y + pixel.y};
}

void map_view_draw_maze(const struct map_view *map)
{
	int size = map->cell_size;

	draw_fill(map->canvas, bounds(map), INK_BLACK);
	for (int y = 0; y < RAYBOX_MAP_SIZE; y++)
		for (int x = 0; x < RAYBOX_MAP_SIZE; x++) {
			struct point cell = turned(map, (struct point){x, y}, RAYBOX_MAP_SIZE);
			struct rect rect = {map->corner.x + cell.x * size,
					    map->corner.y + cell.y * size, size, size};
			int wall = raybox_map_cell(map->chip->rom, x, y);

			if (wall)
				draw_fill(map->canvas, rect, map_view_wall_colour(wall));
		}
}

void map_view_draw_ray(const struct map_view *map, struct point reach, uint8_t colour)
{
	draw_line(map->canvas, bounds(map), to_pixel(map, reached(map, (struct point){0, 0})),
		  to_pixel(map, reached(map, reach)), colour);
}

void map_view_draw_mark(const struct map_view *map, struct point reach, int size, uint8_t colour)
{
	struct point place = reached(map, reach), pixel = to_pixel(map, place);

	if (place.x >= 0 && place.x < MAP_SPAN && place.y >= 0 && place.y < MAP_SPAN)
		draw_fill(map->canvas,
			  (struct rect){pixel.x - size / 2, pixel.y - size / 2, size, size},
			  colour);
}

/* The field of view, out to one and a half times the facing vector. */
static void draw_cone(const struct map_view *map)
{
	const struct raybox_pov *pov = &map->chip->registers.pov;

	for (int i = -CONE_RAYS; i <= CONE_RAYS; i++) {
		struct point ray = {pov->facing_x + pov->vplane_x * i / CONE_RAYS,
				    pov->facing_y + pov->vplane_y * i / CONE_RAYS};

		map_view_draw_ray(
			map, (struct point){ray.x * POV_SCALE * 3 / 2, ray.y * POV_SCALE * 3 / 2},
			INK_YELLOW);
	}
}

/* Once a sideways picture stands up, this corner is in its sky and clear of the debug overlay. */
void map_view_overlay(struct canvas *canvas, const struct raybox *chip, bool sideways)
{
	int inset = RAYBOX_MAP_SIZE * OVERLAY_CELL + OVERLAY_MARGIN;
	struct map_view map = {
		canvas, {VGA_WIDTH - inset, VGA_HEIGHT - inset}, OVERLAY_CELL, sideways, chip};

	map_view_draw_maze(&map);
	draw_frame(canvas, bounds(&map), INK_BLACK);
	draw_cone(&map);
	map_view_draw_mark(&map, (struct point){0, 0}, 5, INK_WHITE);
}
