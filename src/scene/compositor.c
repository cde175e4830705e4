#include "scene/compositor.h"

#include <string.h>

#include "chips/raybox/paint.h"

enum {
	MAP_CELL = 8,
	MAP_MARGIN = 7,
	NOTICE_TYPE = 12,
	INK_NOTICE = INK(2, 0, 0),
};

/* A layout in the making. */
struct composition {
	struct compositor *compositor;
	struct stage *stage;
	const struct screen_setup *setup;
	struct layout layout;
	struct rect pictures; /* covers the scene's own */
};

static void add_drawing(struct composition *composition, const struct drawing *drawing, int turns,
			struct point corner)
{
	struct rect source = drawing_bounds(drawing);

	layout_add(&composition->layout,
		   (struct tile){{source, turns, {corner.x, corner.y, source.width, source.height}},
				 .drawing = drawing});
}

/* The chip draws its registers in the sky, which a crop would cut off. */
static void add_debug_corner(struct composition *composition)
{
	const struct rect corner = {RAYBOX_OVERLAY_X, 0, VGA_WIDTH - RAYBOX_OVERLAY_X,
				    RAYBOX_OVERLAY_LINES};
	struct tile tile = composition->layout.tiles[0];
	struct rect source = tile.transform.source, *area = &tile.transform.area;

	if (!stage_shows_maze(composition->stage) || source.width == VGA_WIDTH ||
	    !(composition->stage->inputs.ui_in & RAYBOX_UI_DEBUG))
		return;
	tile.transform.source = corner;
	area->width = area->width * corner.height / source.height;
	area->height = area->height * corner.width / source.width;
	layout_add(&composition->layout, tile);
}

/* On a maze that stands up, it is in the sky and clear of the debug corner. */
static void add_map(struct composition *composition)
{
	struct compositor *compositor = composition->compositor;
	const struct transform *first = &composition->layout.tiles[0].transform;
	struct rect within = composition->pictures;
	int cell = composition->setup->is_exhibit ? int_min(within.width, within.height) / 32
						  : MAP_CELL;
	int side = RAYBOX_MAP_SIZE * cell + 2;
	bool is_sideways = first->turns == 0 && composition->layout.tiles[0].picture.type &&
			   composition->layout.tiles[0].picture.type->sideways;

	if (!composition->stage->shown.map || cell == 0 ||
	    side + MAP_MARGIN > int_min(within.width, within.height))
		return;
	if (compositor->map_drawing.surface.width != side) {
		if (!drawing_resize(&compositor->map_drawing, side, side))
			return;
		compositor->map = (struct little_map){
			.view = {&compositor->map_drawing, {1, 1}, .cell_size = cell},
		};
	}
	little_map_draw(&compositor->map, &composition->stage->raybox,
			composition->stage->scene_generation);

	struct point corner = {within.x + within.width - MAP_MARGIN - side, within.y + MAP_MARGIN};
	if (first->turns == 0)
		corner.y = within.y + within.height - MAP_MARGIN - side;
	add_drawing(composition, &compositor->map_drawing, is_sideways, corner);
}

/* Returns the height. With no drawing, it only measures. */
static int set_notice(struct composition *composition, struct drawing *drawing)
{
	const struct compositor *compositor = composition->compositor;
	struct rect within = composition->pictures;
	int size = int_max(NOTICE_TYPE * int_min(within.width, within.height) / VGA_HEIGHT, 9);
	struct text_column column = {drawing, {size / 2, 0, within.width - size, size / 3}, false};
	struct text_style style = {
		{stage_font(composition->stage), size, true}, INK_WHITE, TEXT_LEFT};

	for (int i = 0; i < compositor->notice.count; i++, style.typeface.bold = false)
		text_add_paragraph(&column, style, compositor->notice.lines[i]);
	return column.rect.height + size / 3;
}

static void add_notice(struct composition *composition)
{
	struct compositor *compositor = composition->compositor;
	struct drawing *drawing = &compositor->notice.drawing;
	struct rect within = composition->pictures;

	for (int i = 0; i < compositor->notice.count && composition->setup->is_text; i++)
		compositor->paragraphs[composition->layout.paragraph_count++] =
			(struct layout_text){within, compositor->notice.lines[i], INK_WHITE,
					     INK_NOTICE, false};
	if (!compositor->notice.count || composition->setup->is_text)
		return;
	if (memcmp(&compositor->notice.within, &within, sizeof(within)) != 0) {
		drawing_resize(drawing, within.width,
			       int_min(set_notice(composition, NULL), within.height));
		draw_begin(drawing, drawing_bounds(drawing));
		draw_fill(drawing, drawing_bounds(drawing), INK_NOTICE);
		set_notice(composition, drawing);
		compositor->notice.within = within;
	}
	add_drawing(composition, drawing, 0,
		    (struct point){within.x, within.y + within.height - drawing->surface.height});
}

/* Each adds a tile if it is wanted, and covers those before it. */
static void (*const overlays[])(struct composition *composition) = {
	add_debug_corner,
	add_map,
	add_notice,
};

static struct layout bare_layout(struct stage *stage, bool upright)
{
	struct picture picture = stage_picture(stage);
	struct layout layout = layout_of_picture(&picture, upright);

	/* A drawing knows which parts of it have changed. */
	if (stage->shown.beam)
		layout.tiles[0] =
			(struct tile){layout.tiles[0].transform, .drawing = &stage->drawing};
	return layout;
}

struct layout compositor_layout(struct compositor *compositor, struct stage *stage,
				const struct screen_setup *setup)
{
	struct composition composition = {compositor, stage, .setup = setup};

	if (setup->is_exhibit) {
		const struct arrangement *arrangement = &compositor->exhibit.arrangement;

		composition.layout = exhibit_layout(&compositor->exhibit, stage, setup);
		composition.pictures =
			rect_union(arrangement->pictures[0], arrangement->pictures[1]);
	} else {
		composition.layout = bare_layout(stage, setup->upright);
		composition.pictures = composition.layout.tiles[0].transform.area;
	}
	composition.layout.paragraphs = compositor->paragraphs;
	if (setup->is_exhibit && setup->is_text)
		composition.layout.paragraph_count = exhibit_list_paragraphs(
			&compositor->exhibit, setup->seconds_until_home, compositor->paragraphs);
	for (size_t i = 0; i < COUNT_OF(overlays); i++)
		overlays[i](&composition);
	return composition.layout;
}

void compositor_set_notice(struct compositor *compositor, const char *const *lines, int count)
{
	compositor->notice.count = int_min(count, NOTICE_LINES_MAX);
	for (int i = 0; i < compositor->notice.count; i++)
		compositor->notice.lines[i] = lines[i];
	compositor->notice.within = (struct rect){0};
}

void compositor_finish(struct compositor *compositor)
{
	exhibit_finish(&compositor->exhibit);
	drawing_free(&compositor->map_drawing);
	drawing_free(&compositor->notice.drawing);
}
