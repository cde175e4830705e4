/* Inside the ray caster: this line's ray on the map, and the column that it gave. */
#include "video/views/beam_parts.h"
#include "video/views/map_view.h"

enum {
	COLUMN_TOP = BEAM_DETAILS_TOP + 7 * BEAM_TEXT_PITCH + 8,
	FAN_STEP = 3, /* lines from one drawn ray to the next; more would only overlap */
};

static void draw_map(struct beam_view *view, const struct probe *probe)
{
	const struct point *reach = probe->marks;
	struct map_view map = {.drawing = view->drawing,
			       .corner = {BEAM_PANEL_LEFT, BEAM_FIGURE_TOP},
			       .cell_size = BEAM_PANEL_WIDTH / RAYBOX_MAP_SIZE,
			       .chip = (const void *)&probe->state};
	int line = probe->beam.y;

	beam_print(view, BEAM_PANEL_LEFT, BEAM_PANEL_TOP, STYLE_HEADING, "THIS LINE'S RAY");
	map_view_draw_maze(&map);
	/* In blanking the registers may be new, and this frame's rays would not fit them. */
	for (int y = 0; line < VGA_HEIGHT && y < line; y += FAN_STEP)
		map_view_draw_ray(&map, reach[y], INK(1, 1, 0));
	map_view_draw_ray(&map, reach[line], INK_BEAM);
	map_view_draw_mark(&map, reach[line], 3, INK_BEAM);
	map_view_draw_mark(&map, (struct point){0, 0}, 5, INK_WHITE);
}

/* The clock at which this line began, as the map changes only between lines. */
static uint64_t line_start(const struct probe *probe)
{
	return (uint64_t)(probe->clocks - probe->beam.x);
}

static int fact(struct beam_view *view, int row, const char *name)
{
	int y = BEAM_DETAILS_TOP + row * BEAM_TEXT_PITCH;

	beam_print(view, BEAM_PANEL_LEFT, y, STYLE_LABEL, "%s", name);
	return y;
}

static void draw_facts(struct beam_view *view, const struct raybox *chip)
{
	static const char *const walls[] = {"none", "pattern", "bricks", "panels"};
	const struct raybox_column *column = &chip->column;
	const struct raybox_pov *pov = &chip->registers.pov;
	int x = BEAM_PANEL_RIGHT;
	int32_t ray[2];

	raybox_current_ray(chip, ray);
	beam_print(view, x, fact(view, 0, "player"), STYLE_VALUE, "%.3f, %.3f",
		   (double)pov->player_x / RAYBOX_POV_ONE, (double)pov->player_y / RAYBOX_POV_ONE);
	beam_print(view, x, fact(view, 1, "direction"), STYLE_VALUE, "%+.3f, %+.3f",
		   (double)ray[0] / MAP_VIEW_ONE, (double)ray[1] / MAP_VIEW_ONE);
	beam_print(view, x, fact(view, 2, "distance"), STYLE_VALUE, "%.3f",
		   (double)column->dist / MAP_VIEW_ONE);
	beam_print(view, x, fact(view, 3, "wall"), STYLE_VALUE, "%s, %s side",
		   walls[column->wall_side / 2], column->wall_side % 2 ? "lit" : "dark");
	beam_print(view, x, fact(view, 4, "texture column"), STYLE_VALUE, "%d", column->u);
	beam_print(view, x, fact(view, 5, "half height"), STYLE_VALUE, "%d clocks", column->size);
}

/* As much of this line as is drawn, as a bar. */
static void draw_column(struct beam_view *view, const struct probe *probe)
{
	struct rect bar = {BEAM_PANEL_LEFT, COLUMN_TOP + 14, BEAM_PANEL_WIDTH, 16};
	int under = bar.y + bar.height + 6;

	beam_print(view, bar.x, COLUMN_TOP, STYLE_HEADING, "ONE LINE IS ONE COLUMN");
	for (int x = 0; probe->beam.y < VGA_HEIGHT && x < bar.width; x++) {
		int ago = probe->beam.x - x * VGA_WIDTH / bar.width;

		if (ago >= 0)
			draw_fill(view->drawing, (struct rect){bar.x + x, bar.y, 1, bar.height},
				  chip_colour(probe->chip, probe_pins(probe, ago)));
	}
	draw_frame(view->drawing, bar, INK_DARK);
	beam_print(view, bar.x, under, STYLE_LABEL, "floor");
	beam_print(view, bar.x + bar.width / 2, under, STYLE_SMALL(INK_GREY, TEXT_CENTRE), "wall");
	beam_print(view, BEAM_PANEL_RIGHT, under, STYLE_SMALL(INK_GREY, TEXT_RIGHT), "sky");
	beam_print(view, bar.x, under + 18, STYLE_LABEL, "The chip keeps only this column,");
	beam_print(view, bar.x, under + 29, STYLE_LABEL, "so the view lies on its side.");
}

static void draw_details(struct beam_view *view, const struct probe *probe)
{
	draw_facts(view, (const void *)&probe->state);
	draw_column(view, probe);
}

static json_t *report(const struct probe *probe)
{
	const struct raybox *chip = (const void *)&probe->state;
	const struct raybox_column *column = &chip->column;
	int32_t ray[2];

	raybox_current_ray(chip, ray);
	return json_pack("{s[ii] si si si}", "ray", (int)ray[0], (int)ray[1], "distance",
			 (int)column->dist, "wall", column->wall_side / 2, "size", column->size);
}

/* From the player to the wall, along this line's ray. */
static struct point mark_ray(const void *state)
{
	const struct raybox *chip = state;
	int64_t dist = chip->column.dist;
	int32_t ray[2];

	raybox_current_ray(chip, ray);
	return (struct point){(int)(ray[0] * dist / MAP_VIEW_ONE),
			      (int)(ray[1] * dist / MAP_VIEW_ONE)};
}

const struct beam_panel raybox_panel = {draw_map, line_start, draw_details, report, mark_ray};
