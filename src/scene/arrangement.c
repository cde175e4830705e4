/*
 * The placard goes to the right or beneath, and a pair stands side by side or one above the other.
 * Of those four ways, the one that shows the most of the pictures wins.
 */
#include "scene/arrangement.h"

#include "base/util.h"

/* A smaller screen has no room for a placard in pixels. */
enum {
	PLACARD_SCREEN_LONG = 320,
	PLACARD_SCREEN_SHORT = 240,
};

/* In pixels. The first three are how thick the placard may be. */
struct measures {
	int least, usual, most;
	int label, gap;
};

struct way {
	struct point screen;
	struct measures measures;
	bool beneath, stacked;
};

static struct measures measures_of(enum placard_kind kind, int width, int height)
{
	int longer = int_max(width, height), shorter = int_min(width, height);
	int side = int_max(shorter, VGA_HEIGHT);

	/* A letter is one pixel wide and two high. */
	if (kind == PLACARD_TEXT && longer >= 60 && shorter >= 16)
		return (struct measures){28, 28, 50, .label = 2, .gap = 1};
	if (kind != PLACARD_PIXELS || longer < PLACARD_SCREEN_LONG ||
	    shorter < PLACARD_SCREEN_SHORT)
		return (struct measures){.gap = 1};
	/* 128 columns are what is left beside the cat. The rest grow with the screen. */
	return (struct measures){128, 160 * side / VGA_HEIGHT, 480 * side / VGA_HEIGHT,
				 22 * side / VGA_HEIGHT, 4 * side / VGA_HEIGHT};
}

static struct point grid_of(const struct subject *subject, struct way way)
{
	return (struct point){1 + (subject->is_pair && !way.stacked),
			      1 + (subject->is_pair && way.stacked)};
}

static int label_height(const struct subject *subject, struct way way)
{
	return subject->is_pair ? way.measures.label : 0;
}

/* The room that the pictures and their labels take, if each picture has this size. */
static struct point block_size(const struct subject *subject, struct way way, struct point picture)
{
	struct point grid = grid_of(subject, way);

	return (struct point){grid.x * picture.x + (grid.x - 1) * way.measures.gap,
			      grid.y * (picture.y + label_height(subject, way))};
}

/* What is left for the placard beside or beneath pictures of this size. */
static int left_over(const struct subject *subject, struct way way, struct point picture)
{
	struct point block = block_size(subject, way, picture);

	return way.beneath ? way.screen.y - block.y : way.screen.x - block.x;
}

/* The placard gives way, down to its least, where that lets the pictures keep their pixels. */
static struct point room_for_each(const struct subject *subject, struct way way)
{
	struct point grid = grid_of(subject, way), room = way.screen;
	struct point extra = block_size(subject, way, (struct point){0, 0});
	int spare = left_over(subject, way, subject->whole);

	if (spare < way.measures.least)
		spare = left_over(subject, way, subject->least);
	*(way.beneath ? &room.y : &room.x) -=
		int_clamp(spare, way.measures.least, way.measures.usual);
	return (struct point){int_max((room.x - extra.x) / grid.x, 1),
			      int_max((room.y - extra.y) / grid.y, 1)};
}

static bool holds(struct point room, struct point size)
{
	return room.x >= size.x && room.y >= size.y;
}

static struct point scaled_into(struct point size, struct point room)
{
	return (struct point){int_clamp((size.x * room.y + size.y / 2) / size.y, 1, room.x),
			      int_clamp((size.y * room.x + size.x / 2) / size.x, 1, room.y)};
}

/* Returns the size of each picture on the screen. */
static struct point fit_picture(const struct subject *subject, struct point room,
				struct arrangement *arrangement)
{
	struct point whole = subject->whole;

	arrangement->fit = holds(room, whole)            ? FIT_WHOLE
			   : holds(room, subject->least) ? FIT_CROPPED
							 : FIT_SHRUNK;
	if (arrangement->fit == FIT_CROPPED)
		arrangement->crop =
			(struct point){int_min(whole.x, room.x), int_min(whole.y, room.y)};
	else
		arrangement->crop = arrangement->fit == FIT_WHOLE ? whole : subject->least;

	struct point size = scaled_into(arrangement->crop, room);
	int times = size.x / whole.x;
	if (subject->has_text && 4 * times * whole.x >= 3 * size.x)
		return (struct point){times * whole.x, times * whole.y};
	return size;
}

static struct arrangement arrange_one_way(const struct subject *subject, struct way way)
{
	struct arrangement result = {0};
	struct point size = fit_picture(subject, room_for_each(subject, way), &result);
	struct point block = block_size(subject, way, size), screen = way.screen;
	int label = label_height(subject, way);
	int placard = int_clamp(left_over(subject, way, size), 0, way.measures.most);
	struct point at = {(screen.x - block.x - (way.beneath ? 0 : placard)) / 2,
			   (screen.y - block.y - (way.beneath ? placard : 0)) / 2};

	at = (struct point){int_max(at.x, 0), int_max(at.y, 0)};
	/* Painting is quickest from a multiple of 16 pixels. */
	if (!way.beneath && placard >= 16 * 16)
		at.x &= -16;
	result.placard = way.beneath ? (struct rect){0, at.y + block.y, screen.x, placard}
				     : (struct rect){at.x + block.x, 0, placard, screen.y};
	for (int i = 0; i <= subject->is_pair; i++) {
		result.labels[i] = (struct rect){at.x, at.y, size.x, label};
		result.pictures[i] = (struct rect){at.x, at.y + label, size.x, size.y};
		if (way.stacked)
			at.y += label + size.y;
		else
			at.x += size.x + way.measures.gap;
	}
	return result;
}

static bool is_better(const struct arrangement *a, const struct arrangement *b)
{
	if (a->fit != b->fit)
		return a->fit > b->fit;
	return a->pictures[0].width * a->pictures[0].height >
	       b->pictures[0].width * b->pictures[0].height;
}

struct arrangement arrange(const struct subject *subject, int width, int height,
			   enum placard_kind kind)
{
	struct way way = {{width, height}, .measures = measures_of(kind, width, height)};
	struct arrangement best = {0};

	for (int i = 0; i < 4; i++) {
		way.beneath = (height > width) != (i >= 2);
		way.stacked = i % 2;

		struct arrangement next = arrange_one_way(subject, way);
		if (is_better(&next, &best))
			best = next;
	}
	return best;
}
