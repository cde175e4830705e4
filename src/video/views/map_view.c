#include "video/views/map_view.h"

#include "base/util.h"

enum {
	MAP_SPAN = RAYBOX_MAP_SIZE * MAP_VIEW_ONE,
	/* A bright cone would be taken for an arrow that points backwards. */
	INK_CONE = INK(2, 2, 0),
	POV_SCALE = MAP_VIEW_ONE / RAYBOX_POV_ONE,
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

/* The maze repeats, so a player beyond its edge is shown in the matching cell. */
static struct point reached(const struct raybox_pov *pov, struct point reach)
{
	return (struct point){pov->player_x * POV_SCALE % MAP_SPAN + reach.x,
			      pov->player_y * POV_SCALE % MAP_SPAN + reach.y};
}

static struct point to_pixel(const struct map_view *map, struct point place)
{
	struct point pixel = {place.x * map->cell_size / MAP_VIEW_ONE,
			      place.y * map->cell_size / MAP_VIEW_ONE};

	return (struct point){map->corner.x + pixel.x, map->corner.y + pixel.y};
}

void map_view_draw_maze(const struct map_view *map)
{
	struct rect part = rect_intersection(bounds(map), map->drawing->clip);
	int size = map->cell_size, left = (part.x - map->corner.x) / size;
	int right = part.x + part.width - map->corner.x;
	int bottom = part.y + part.height - map->corner.y;

	for (int row = (part.y - map->corner.y) / size; row * size < bottom; row++)
		for (int column = left; column * size < right; column++) {
			struct rect rect = {map->corner.x + column * size,
					    map->corner.y + row * size, size, size};
			int wall = raybox_map_cell(map->chip->rom, column, row);

			if (wall)
				draw_fill(map->drawing, rect, map_view_wall_colour(wall));
		}
}

void map_view_draw_ray(const struct map_view *map, struct point reach, uint8_t colour)
{
	draw_line(map->drawing, bounds(map),
		  to_pixel(map, reached(&map->chip->registers.pov, (struct point){0, 0})),
		  to_pixel(map, reached(&map->chip->registers.pov, reach)), colour);
}

void map_view_draw_mark(const struct map_view *map, struct point reach, int size, uint8_t colour)
{
	struct point place = reached(&map->chip->registers.pov, reach),
		     pixel = to_pixel(map, place);

	if (place.x >= 0 && place.x < MAP_SPAN && place.y >= 0 && place.y < MAP_SPAN)
		draw_fill(map->drawing,
			  (struct rect){pixel.x - size / 2, pixel.y - size / 2, size, size},
			  colour);
}

/* The field of view reaches one and a half times the facing vector. `across` is -1..1 of `of`. */
static struct point cone_reach(const struct raybox_pov *pov, int across, int of)
{
	return (struct point){(pov->facing_x + pov->vplane_x * across / of) * POV_SCALE * 3 / 2,
			      (pov->facing_y + pov->vplane_y * across / of) * POV_SCALE * 3 / 2};
}

static int player_size(const struct map_view *map)
{
	return map->cell_size * 3 / 4 | 1;
}

static void draw_part(const struct map_view *map, struct rect part)
{
	/* On each side of the middle one; enough to leave no gaps. */
	int rays = 2 * map->cell_size;

	draw_begin(map->drawing, rect_intersection(part, bounds(map)));
	map_view_draw_maze(map);
	for (int i = -rays; i <= rays; i++)
		map_view_draw_ray(map, cone_reach(&map->chip->registers.pov, i, rays), INK_CONE);
	map_view_draw_mark(map, (struct point){0, 0}, player_size(map), INK_WHITE);
}

/* Covers the player and the field of view. */
static struct rect player_bounds(const struct map_view *map, const struct raybox_pov *pov)
{
	const struct point reaches[] = {{0, 0}, cone_reach(pov, -1, 1), cone_reach(pov, 1, 1)};
	struct rect all = {0};

	for (size_t i = 0; i < COUNT_OF(reaches); i++) {
		struct point pixel = to_pixel(map, reached(pov, reaches[i]));

		all = rect_union(all, (struct rect){pixel.x, pixel.y, 1, 1});
	}
	return rect_grown(all, player_size(map) / 2);
}

void little_map_draw(struct little_map *map, const struct raybox *chip, uint64_t maze_generation)
{
	struct map_view *view = &map->view;
	const struct raybox_pov *pov = &chip->registers.pov;

	view->chip = chip;
	if (!map->is_drawn || map->maze_generation != maze_generation) {
		draw_begin(view->drawing, rect_grown(bounds(view), 1));
		draw_part(view, bounds(view));
	} else if (memcmp(&map->pov, pov, sizeof(*pov)) != 0) {
		draw_part(view,
			  rect_union(player_bounds(view, &map->pov), player_bounds(view, pov)));
	}
	map->is_drawn = true;
	map->maze_generation = maze_generation;
	map->pov = *pov;
}
