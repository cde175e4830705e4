#include "video/layout.h"

#include <assert.h>

#include "base/util.h"

struct layout layout_of_picture(const struct picture *picture, bool upright)
{
	int turns = upright && picture->type->sideways ? 3 : 0;
	struct rect area = turns ? (struct rect){0, 0, VGA_HEIGHT, VGA_WIDTH} : VGA_RECT;
	struct layout layout = {.width = area.width, .height = area.height};

	layout_add(&layout, (struct tile){{VGA_RECT, turns, area}, .picture = *picture});
	return layout;
}

void layout_add(struct layout *layout, struct tile tile)
{
	struct rect area = tile.transform.area, whole = {0, 0, layout->width, layout->height};
	int pictures = !tile.drawing;

	for (int i = 0; i < layout->count; i++)
		pictures += !layout->tiles[i].drawing;
	assert(layout->count < LAYOUT_TILES_MAX && pictures <= LAYOUT_PICTURES_MAX);
	if (!rect_is_empty(area) &&
	    rect_pixels(rect_intersection(area, whole)) == rect_pixels(area))
		layout->tiles[layout->count++] = tile;
}

static int scaled(int value, int to, int from)
{
	return to == from ? value : (value * to + from / 2) / from;
}

struct transform layout_place(const struct layout *layout, struct transform tile, int quarter_turns,
			      int width, int height)
{
	struct rect area = tile.area;
	struct point size = {layout->width, layout->height};

	for (int i = 0; i < quarter_turns; i++) {
		area = (struct rect){size.y - area.y - area.height, area.x, area.height,
				     area.width};
		size = (struct point){size.y, size.x};
	}

	int across = int_clamp(scaled(size.x, height, size.y), 1, width);
	int down = int_clamp(scaled(size.y, width, size.x), 1, height);
	/* Edges are scaled, and not sizes, so that tiles that touch still do. */
	int left = scaled(area.x, across, size.x), top = scaled(area.y, down, size.y);
	int right = scaled(area.x + area.width, across, size.x);
	int bottom = scaled(area.y + area.height, down, size.y);

	return (struct transform){
		tile.source,
		(tile.turns + quarter_turns) % 4,
		{(width - across) / 2 + left, (height - down) / 2 + top, right - left,
		 bottom - top},
	};
}

struct rect rect_union(struct rect a, struct rect b)
{
	if (rect_is_empty(a) || rect_is_empty(b))
		return rect_is_empty(b) ? a : b;

	int left = int_min(a.x, b.x), top = int_min(a.y, b.y);
	return (struct rect){left, top, int_max(a.x + a.width, b.x + b.width) - left,
			     int_max(a.y + a.height, b.y + b.height) - top};
}
