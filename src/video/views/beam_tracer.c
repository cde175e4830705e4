/* Inside the ray caster: this line's ray on the map, and the column that it gave. */
#include <stdio.h>
#include <string.h>

#include "chips/raybox/paint.h"
#include "video/views/beam_parts.h"
#include "video/views/map_view.h"

enum {
	FACTS_HEIGHT = 9 * BEAM_TEXT_PITCH + 4,
	COLUMN_TOP = BEAM_DETAILS_TOP + FACTS_HEIGHT + 4,
	DESIGNED_RIGHT = BEAM_PANEL_RIGHT - 60,
	VALUE_SIZE = 16,
	TEXEL = 8192, /* in a column's v0 */
	FAN_STEP = 3, /* lines from one drawn ray to the next; more would only overlap */
};

/* What the silicon's faults did to this line. */
struct verdict {
	bool is_known;
	struct raybox_column designed;
	bool reciprocal, multiplier;
};

static bool columns_differ(struct raybox_column a, struct raybox_column b)
{
	return !raybox_columns_equal(&a, &b);
}

/*
 * The multiplier works on what the reciprocal gives. So the reciprocal has struck if it changes the
 * column by itself, and the multiplier if it then changes that column further.
 */
static struct verdict judge(const struct raybox *chip)
{
	/* In vsync or after a reset, the column is not the result of a trace. */
	if (chip->variant == RAYBOX_DESIGN ||
	    columns_differ(chip->column, raybox_current_column(chip, chip->variant)))
		return (struct verdict){0};

	struct raybox_column designed = raybox_current_column(chip, RAYBOX_DESIGN);
	if (!columns_differ(chip->column, designed))
		return (struct verdict){true, .designed = designed};

	struct raybox_column halfway = raybox_current_column(chip, RAYBOX_FAULTY_RECIPROCAL);
	return (struct verdict){true, designed, columns_differ(designed, halfway),
				columns_differ(halfway, chip->column)};
}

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

/* The column changes as a line begins, and two clocks into the line in which vsync clears it. */
static uint64_t column_key(const struct probe *probe)
{
	return 2 * (uint64_t)(probe->clocks - probe->beam.x) + (probe->beam.x >= 2);
}

static int fact(struct beam_view *view, int row, const char *name)
{
	int y = BEAM_DETAILS_TOP + row * BEAM_TEXT_PITCH;

	beam_print(view, BEAM_PANEL_LEFT, y, STYLE_LABEL, "%s", name);
	return y;
}

static const char *const value_names[] = {"distance", "half height", "wall type", "texture column",
					  "texture start"};

/* A wall has the digit of its kind in a map, as each world has other pictures. */
static void format_values(const struct raybox_column *column, char values[][VALUE_SIZE])
{
	snprintf(values[0], VALUE_SIZE, "%.3f", (double)column->dist / MAP_VIEW_ONE);
	snprintf(values[1], VALUE_SIZE, "%d", column->size);
	if (column->wall_side / 2)
		snprintf(values[2], VALUE_SIZE, "%d, %s", column->wall_side / 2,
			 column->wall_side % 2 ? "lit" : "dark");
	else
		snprintf(values[2], VALUE_SIZE, "none");
	snprintf(values[3], VALUE_SIZE, "%d", column->u);
	snprintf(values[4], VALUE_SIZE, "%.2f", (double)column->v0 / TEXEL);
}

static void draw_verdict(struct beam_view *view, int row, const struct verdict *verdict)
{
	static const char *const names[2][2] = {{"neither", "multiplier"},
						{"reciprocal", "reciprocal and multiplier"}};
	bool struck = verdict->reciprocal || verdict->multiplier;

	beam_print(view, BEAM_PANEL_RIGHT, fact(view, row, "fault"),
		   STYLE_SMALL(struck ? INK_ORANGE : INK_GREEN, TEXT_RIGHT), "%s",
		   names[verdict->reciprocal][verdict->multiplier]);
}

static void draw_values(struct beam_view *view, int row, const struct raybox *chip)
{
	char values[COUNT_OF(value_names)][VALUE_SIZE], designed[COUNT_OF(value_names)][VALUE_SIZE];
	struct verdict verdict = judge(chip);

	format_values(&chip->column, values);
	if (verdict.is_known) {
		int y = BEAM_DETAILS_TOP + row * BEAM_TEXT_PITCH;
		struct beam_style heading = STYLE_SMALL(INK_CYAN, TEXT_RIGHT);

		format_values(&verdict.designed, designed);
		beam_print(view, DESIGNED_RIGHT, y, heading, "designed");
		beam_print(view, BEAM_PANEL_RIGHT, y, heading, "fabricated");
		draw_verdict(view, row + 1 + (int)COUNT_OF(values), &verdict);
	}
	for (size_t i = 0; i < COUNT_OF(values); i++) {
		int y = fact(view, ++row, value_names[i]);
		bool is_wrong = verdict.is_known && strcmp(values[i], designed[i]) != 0;

		if (verdict.is_known)
			beam_print(view, DESIGNED_RIGHT, y, STYLE_VALUE, "%s", designed[i]);
		beam_print(view, BEAM_PANEL_RIGHT, y,
			   STYLE_SMALL(is_wrong ? INK_ORANGE : INK_WHITE, TEXT_RIGHT), "%s",
			   values[i]);
	}
}

static void draw_facts(struct beam_view *view, const struct raybox *chip)
{
	const struct raybox_pov *pov = &chip->registers.pov;
	int x = BEAM_PANEL_RIGHT;
	int32_t ray[2];

	raybox_current_ray(chip, ray);
	beam_print(view, x, fact(view, 0, "player"), STYLE_VALUE, "%.3f, %.3f",
		   (double)pov->player_x / RAYBOX_POV_ONE, (double)pov->player_y / RAYBOX_POV_ONE);
	beam_print(view, x, fact(view, 1, "direction"), STYLE_VALUE, "%+.3f, %+.3f",
		   (double)ray[0] / MAP_VIEW_ONE, (double)ray[1] / MAP_VIEW_ONE);
	draw_values(view, 2, chip);
}

static void draw_figure(struct beam_view *view, const struct probe *probe)
{
	draw_map(view, probe);
	draw_facts(view, (const void *)&probe->state);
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

static json_t *report_column(const struct raybox_column *column)
{
	return json_pack("{si si si si si si}", "distance", (int)column->dist, "wall",
			 column->wall_side / 2, "side", column->wall_side % 2, "size", column->size,
			 "u", column->u, "v0", (int)column->v0);
}

static json_t *report(const struct probe *probe)
{
	static const char *const faults[2][2] = {{"neither", "multiplier"}, {"reciprocal", "both"}};
	const struct raybox *chip = (const void *)&probe->state;
	struct verdict verdict = judge(chip);
	json_t *facts = report_column(&chip->column);
	int32_t ray[2];

	raybox_current_ray(chip, ray);
	json_object_set_new(facts, "ray", json_pack("[ii]", (int)ray[0], (int)ray[1]));
	if (verdict.is_known)
		json_object_update_new(
			facts, json_pack("{so ss}", "designed", report_column(&verdict.designed),
					 "fault", faults[verdict.reciprocal][verdict.multiplier]));
	return facts;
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

const struct beam_panel raybox_panel = {draw_figure, column_key, draw_column,
					report,      mark_ray,   FACTS_HEIGHT};
