#include "video/painter.h"

#include <assert.h>

#include "base/util.h"
#include "video/resample.h"

static struct rect bounds(const struct surface *surface)
{
	return (struct rect){0, 0, surface->width, surface->height};
}

/* The layout in the surface's own pixels. */
static struct layout placed_on(const struct surface *surface, int quarter_turns,
			       const struct layout *layout)
{
	struct layout placed = {surface->width, surface->height, .averages = layout->averages};

	assert(surface->width > 0 && surface->width <= SURFACE_SIDE_MAX);
	assert(surface->height > 0 && surface->height <= SURFACE_SIDE_MAX);
	for (int i = 0; i < layout->count; i++) {
		struct tile tile = layout->tiles[i];

		tile.transform = layout_place(layout, tile.transform, quarter_turns, placed.width,
					      placed.height);
		layout_add(&placed, tile);
	}
	return placed;
}

static bool is_averaged(const struct layout *layout, const struct tile *tile)
{
	struct rect source = tile->transform.source, area = tile->transform.area;

	return layout->averages && rect_pixels(area) < rect_pixels(source);
}

/* A picture's colours on their way to being averaged. Most layouts never need the memory. */
static struct drawing unshrunk;

/* NULL stands for the black behind all tiles. */
static void draw_tile(const struct surface *surface, const struct layout *layout,
		      const struct tile *tile, struct rect region)
{
	if (!tile) {
		surface_fill(surface, region, 0);
	} else if (tile->drawing) {
		resample_draw(tile->transform, is_averaged(layout, tile), &tile->drawing->surface,
			      surface, region);
	} else if (is_averaged(layout, tile) && drawing_resize(&unshrunk, VGA_WIDTH, VGA_HEIGHT)) {
		transform_draw((struct transform){VGA_RECT, 0, VGA_RECT}, &tile->picture,
			       &unshrunk.surface, VGA_RECT);
		resample_draw(tile->transform, true, &unshrunk.surface, surface, region);
	} else {
		transform_draw(tile->transform, &tile->picture, surface, region);
	}
}

/* The first tile from `index` on that covers some of `region`, or the count if none does. */
static int find_cover(const struct layout *layout, int index, struct rect region)
{
	while (index < layout->count &&
	       rect_is_empty(rect_intersection(region, layout->tiles[index].transform.area)))
		index++;
	return index;
}

/* Draws around the tiles from `above` on, as painting under them would flicker on a lone buffer. */
// NOLINTNEXTLINE(misc-no-recursion): it goes one deeper for each tile, at most.
static void draw_uncovered(const struct surface *surface, const struct layout *layout,
			   const struct tile *tile, int above, struct rect region)
{
	if (rect_is_empty(region))
		return;
	above = find_cover(layout, above, region);
	if (above == layout->count) {
		draw_tile(surface, layout, tile, region);
		return;
	}

	struct rect hole = rect_intersection(region, layout->tiles[above].transform.area);
	int right = hole.x + hole.width, bottom = hole.y + hole.height;
	const struct rect around[] = {
		{region.x, region.y, region.width, hole.y - region.y},
		{region.x, hole.y, hole.x - region.x, hole.height},
		{right, hole.y, region.x + region.width - right, hole.height},
		{region.x, bottom, region.width, region.y + region.height - bottom},
	};

	for (size_t i = 0; i < COUNT_OF(around); i++)
		draw_uncovered(surface, layout, tile, above + 1, around[i]);
}

static void draw_all(const struct surface *surface, const struct layout *placed, struct rect region)
{
	const struct tile *first = placed->tiles;

	if (rect_is_empty(region))
		return;
	drawing_free(&unshrunk);
	if (placed->count == 1 && !first->drawing && !is_averaged(placed, first) &&
	    rect_pixels(region) == rect_pixels(bounds(surface)) &&
	    transform_draw_between_bars(first->transform, &first->picture, surface))
		return;
	draw_uncovered(surface, placed, NULL, 0, region);
	for (int i = 0; i < placed->count; i++)
		draw_uncovered(surface, placed, &placed->tiles[i], i + 1,
			       rect_intersection(region, placed->tiles[i].transform.area));
}

void paint_layout(const struct surface *surface, int quarter_turns, const struct layout *layout)
{
	struct layout placed = placed_on(surface, quarter_turns, layout);

	draw_all(surface, &placed, bounds(surface));
}

void paint(const struct surface *surface, struct orientation orientation,
	   const struct picture *picture)
{
	struct layout layout = layout_of_picture(picture, orientation.upright);

	paint_layout(surface, orientation.quarter_turns, &layout);
}

void paint_canvas(struct canvas *canvas, const struct picture *picture)
{
	struct surface surface = canvas_surface(canvas);

	paint(&surface, (struct orientation){0}, picture);
}

static int pictures_before(const struct layout *layout, int index)
{
	int count = 0;

	while (index-- > 0)
		count += !layout->tiles[index].drawing;
	return count;
}

/* Whether the buffer has this tile in the same place, so that only its content differs. */
static bool holds_tile(const struct painter *painter, const struct layout *placed, int index)
{
	const struct tile *old = &painter->layout.tiles[index], *new = &placed->tiles[index];

	return painter->painted && painter->layout.averages == placed->averages &&
	       index < int_min(painter->layout.count, placed->count) &&
	       (new->drawing ||
		pictures_before(&painter->layout, index) == pictures_before(placed, index)) &&
	       memcmp(&old->transform, &new->transform, sizeof(new->transform)) == 0 &&
	       old->drawing == new->drawing && old->picture.type == new->picture.type;
}

/* Covers the tiles that have come, gone or moved. */
static struct rect rearranged(const struct painter *painter, const struct layout *placed)
{
	struct rect all = {0};

	if (!painter->painted)
		return bounds(&painter->surface);
	for (int i = 0; i < painter->layout.count; i++)
		if (!holds_tile(painter, placed, i))
			all = rect_union(all, painter->layout.tiles[i].transform.area);
	for (int i = 0; i < placed->count; i++)
		if (!holds_tile(painter, placed, i))
			all = rect_union(all, placed->tiles[i].transform.area);
	return all;
}

static struct picture held_picture(const struct painter *painter, int index)
{
	struct picture picture = painter->layout.tiles[index].picture;

	picture.frame = &painter->frames[pictures_before(&painter->layout, index)];
	return picture;
}

/* Lists where on the surface a tile differs from what the buffer holds, and returns how often. */
static int list_changes(const struct painter *painter, int index, const struct tile *tile,
			struct rect changes[DRAWING_RECORD])
{
	const struct drawing *drawing = tile->drawing;
	int count = 0;

	if (!drawing) {
		struct picture held = held_picture(painter, index);

		changes[0] = transform_rect(tile->transform, picture_change(&held, &tile->picture));
		return 1;
	}
	if (drawing->changes - painter->changes[index] > DRAWING_RECORD) {
		changes[0] = tile->transform.area;
		return 1;
	}
	/* A buffer that is two frames behind finds much the same changes twice. */
	for (uint64_t at = painter->changes[index]; at < drawing->changes; at++) {
		struct rect part =
			transform_rect(tile->transform, drawing->changed[at % DRAWING_RECORD]);
		int like = 0;

		while (like < count &&
		       2 * rect_pixels(rect_intersection(part, changes[like])) <= rect_pixels(part))
			like++;
		changes[like] = like < count ? rect_union(changes[like], part) : part;
		count += like == count;
	}
	return count;
}

struct rect painter_damage(const struct painter *painter, int quarter_turns,
			   const struct layout *layout)
{
	struct layout placed = placed_on(&painter->surface, quarter_turns, layout);
	struct rect damage = rearranged(painter, &placed), changes[DRAWING_RECORD];

	for (int i = 0; i < placed.count; i++)
		if (holds_tile(painter, &placed, i))
			for (int at = list_changes(painter, i, &placed.tiles[i], changes);
			     at-- > 0;)
				damage = rect_union(damage, changes[at]);
	return damage;
}

static void update_tile(struct painter *painter, const struct layout *placed, int index)
{
	const struct tile *tile = &placed->tiles[index];
	struct rect changes[DRAWING_RECORD];

	if (!tile->drawing && !is_averaged(placed, tile) &&
	    find_cover(placed, index + 1, tile->transform.area) == placed->count) {
		struct picture held = held_picture(painter, index);

		transform_update(tile->transform, &held, &tile->picture, &painter->surface);
		return;
	}
	for (int at = list_changes(painter, index, tile, changes); at-- > 0;)
		draw_uncovered(&painter->surface, placed, tile, index + 1, changes[at]);
}

void painter_draw(struct painter *painter, int quarter_turns, const struct layout *layout)
{
	struct layout placed = placed_on(&painter->surface, quarter_turns, layout);

	for (int i = 0; i < placed.count; i++) {
		const struct tile *tile = &placed.tiles[i];

		if (holds_tile(painter, &placed, i))
			update_tile(painter, &placed, i);
		if (tile->drawing)
			painter->changes[i] = tile->drawing->changes;
		else
			memcpy(&painter->frames[pictures_before(&placed, i)], tile->picture.frame,
			       tile->picture.type->size);
	}
	draw_all(&painter->surface, &placed, rearranged(painter, &placed));
	painter->layout = placed;
	painter->painted = true;
}
