/* All that a screen is to show: a few tiles on black. A plain value, which borrows their pixels. */
#pragma once

#include "video/drawing.h"
#include "video/transform.h"

/* A part of a drawing, or else of a picture, and its place in the layout. */
struct tile {
	struct transform transform;
	const struct drawing *drawing;
	struct picture picture;
};

/* Words for a terminal, which sets its own type. Those with one area follow one another in it. */
struct layout_text {
	struct rect area;
	const char *text; /* printable UTF-8; empty text is a blank line */
	uint8_t colour, background;
	bool runs_on; /* from the one before, on the same line if it fits there */
};

enum {
	LAYOUT_TILES_MAX = 8,
	LAYOUT_PICTURES_MAX = 3, /* of those */
};

struct layout {
	int width, height;
	bool averages; /* a tile that has to shrink blends its pixels, and so drops none */
	int count;
	struct tile tiles[LAYOUT_TILES_MAX]; /* each covers those before it */
	int paragraph_count;
	const struct layout_text *paragraphs; /* over the tiles; painters ignore them */
};

/* The whole picture and nothing else. `upright` stands a sideways picture up. */
struct layout layout_of_picture(const struct picture *picture, bool upright);

/* Leaves out a tile that has no area, or does not lie within the layout. */
void layout_add(struct layout *layout, struct tile tile);

/*
 * Where a tile lands on a surface of this size. The layout is turned clockwise, and is then as
 * large as fits, centred, with its aspect kept.
 */
struct transform layout_place(const struct layout *layout, struct transform tile, int quarter_turns,
			      int width, int height);

static inline int rect_pixels(struct rect rect)
{
	return rect.width * rect.height;
}

/* Covers both. */
struct rect rect_union(struct rect a, struct rect b);
