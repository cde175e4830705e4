#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "art/import/preview.h"
#include "video/files/still_file.h"
#include "video/painter.h"
#include "video/views/map_view.h"
#include "world/maze.h"

enum {
	HEIGHT = VGA_WIDTH / 2, /* a view stands upright, at half its size */
	VIEW_WIDTH = VGA_HEIGHT / 2,
	VIEWS = 1 + WORLD_WALL_TYPES,
	GAP = 4,
	WIDTH = HEIGHT + VIEWS * (GAP + VIEW_WIDTH),
};

struct preview {
	struct raybox chip;
	struct raybox_frame frame;
	uint8_t pixels[HEIGHT][WIDTH];
};

static void draw_plan(struct preview *preview, const struct world *world)
{
	struct drawing drawing = {
		.surface = {preview->pixels, WIDTH, HEIGHT, HEIGHT, PIXEL_COLOUR}};
	struct map_view map = {&drawing, {0, 0}, HEIGHT / RAYBOX_MAP_SIZE, &preview->chip};
	struct point ahead = {world->start.facing_x * MAP_VIEW_ONE / RAYBOX_POV_ONE,
			      world->start.facing_y * MAP_VIEW_ONE / RAYBOX_POV_ONE};

	preview->chip.rom = &world->rom;
	preview->chip.registers.pov = world->start;
	draw_begin(&drawing, drawing_bounds(&drawing));
	map_view_draw_maze(&map);
	map_view_draw_ray(&map, ahead, INK_YELLOW);
	map_view_draw_mark(&map, (struct point){0, 0}, map.cell_size / 2, INK_WHITE);
}

/* Faces a wall of that type, from where it about fills the view. With none, turns at the start. */
static struct raybox_pov look_at(const struct world *world, int wall)
{
	const double ideal = 1.5;
	struct world_place best = world_start_place(world);
	struct maze_part part = maze_part(&world->rom, best.x, best.y);
	double least = INFINITY;

	best.degrees += 90 * wall;
	for (int i = 0; i < RAYBOX_MAP_SIZE * RAYBOX_MAP_SIZE * 4; i++) {
		struct world_place place = {i / 4 % RAYBOX_MAP_SIZE, i / 4 / RAYBOX_MAP_SIZE,
					    i % 4 * 90};
		struct maze_hit hit = world_look(world, place);
		/* Facing up or down the map shows a lit side. */
		double miss = fabs(log(hit.distance / ideal)) + 0.01 * (i % 2);

		if (maze_part_has(&part, place.x, place.y) && hit.wall == wall && miss < least) {
			least = miss;
			best = place;
		}
	}
	return world_place_to_pov(best);
}

static void draw_view(struct preview *preview, const struct world *world, int view)
{
	struct raybox_registers registers = raybox_reset_registers;
	struct surface place = {&preview->pixels[0][HEIGHT + GAP + view * (GAP + VIEW_WIDTH)],
				WIDTH, VIEW_WIDTH, HEIGHT, PIXEL_COLOUR};

	registers.pov = view == 0 ? world->start : look_at(world, view);
	raybox_frame_steady(&preview->frame, RAYBOX_DESIGN, &world->rom, &registers, false);
	paint(&place, (struct orientation){.upright = true},
	      &(struct picture){&raybox_frame_type, &preview->frame, 0});
}

int preview_write_world(const char *path, const struct world *world, struct problem *problem)
{
	struct preview *preview = aligned_alloc(_Alignof(struct preview), sizeof(*preview));

	if (!preview)
		return problem_set(problem, -ENOMEM, "out of memory");
	memset(preview, 0, sizeof(*preview));
	draw_plan(preview, world);
	for (int view = 0; view < VIEWS; view++)
		draw_view(preview, world, view);

	struct surface surface = {preview->pixels, WIDTH, WIDTH, HEIGHT, PIXEL_COLOUR};
	int result = still_file_write(path, &surface, ORDER_BBGGRR, problem);
	free(preview);
	return result;
}
