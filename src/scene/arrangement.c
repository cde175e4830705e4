/*
 * The placard goes to the right or beneath, and a pair stands side by side or one above the other.
 * Of those four ways, the one that shows the most of the pictures wins.
 */
#include "scene/arrangement.h"

#include "base/util.h"

/* In pixels of a 640x480 screen. On a larger one, all but the least grow with its shorter side. */
enum {
	PLACARD_LEAST = 128, /* what is left beside the cat */
	PLACARD_USUAL = 160,
	PLACARD_MOST = 330,
	LABEL_HEIGHT = 22,
	PAIR_GAP = 4,
	/* A smaller screen has no room for words. */
	PLACARD_SCREEN_LONG = 320,
	PLACARD_SCREEN_SHORT = 240,
};

struct way {
	struct point screen;
	bool with_placard, beneath, stacked;
};

static int grown(struct way way, int length)
{
	return length * int_max(int_min(way.screen.x, way.screen.y), VGA_HEIGHT) / VGA_HEIGHT;
}

static struct point grid_of(const struct subject *subject, struct way way)
{
	return (struct point){1 + (subject->is_pair && !way.stacked),
			      1 + (subject->is_pair && way.stacked)};
}

static int label_height(const struct subject *subject, struct way way)
{
	return subject->is_pair && way.with_placard ? grown(way, LABEL_HEIGHT) : 0;
}

/* The room that the pictures and their labels take, if each picture has this size. */
static struct point block_size(const struct subject *subject, struct way way, struct point picture)
{
	struct point grid = grid_of(subject, way);

	return (struct point){grid.x * picture.x + (grid.x - 1) * grown(way, PAIR_GAP),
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

	if (spare < PLACARD_LEAST)
		spare = left_over(subject, way, subject->least);
	if (way.with_placard)
		*(way.beneath ? &room.y : &room.x) -=
			int_clamp(spare, PLACARD_LEAST, grown(way, PLACARD_USUAL));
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
	int placard = way.with_placard
			      ? int_min(left_over(subject, way, size), grown(way, PLACARD_MOST))
			      : 0;
	/* Painting is quickest from a multiple of 16 pixels. */
	struct point at = {(screen.x - block.x - (way.beneath ? 0 : placard)) / 2 & -16,
			   (screen.y - block.y - (way.beneath ? placard : 0)) / 2};

	if (way.beneath || !placard)
		at.x = (screen.x - block.x) / 2;
	result.placard = way.beneath ? (struct rect){0, at.y + block.y, screen.x, placard}
				     : (struct rect){at.x + block.x, 0, placard, screen.y};
	for (int i = 0; i <= subject->is_pair; i++) {
		result.labels[i] = (struct rect){at.x, at.y, size.x, label};
		result.pictures[i] = (struct rect){at.x, at.y + label, size.x, size.y};
		if (way.stacked)
			at.y += label + size.y;
		else
			at.x += size.x + grown(way, PAIR_GAP);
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

struct arrangement arrange(const struct subject *subject, int width, int height, bool with_placard)
{
	struct way way = {{width, height},
			  .with_placard = with_placard &&
					  int_max(width, height) >= PLACARD_SCREEN_LONG &&
					  int_min(width, height) >= PLACARD_SCREEN_SHORT};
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
