/*
 * Fingers on a touch screen, or the pointer of a window. A finger is a stick whose centre is where
 * it landed, so one that lies still does nothing and is in no other's way.
 */
#pragma once

#include <libevdev/libevdev.h>

#include "input/controls/input_state.h"

enum {
	PLACES_MAX = 16 /* the one that was touched longest ago is forgotten */
};

/* Where fingers have landed lately. A ghost touch comes back to one place, and people scatter. */
struct place {
	uint32_t number; /* 0 while unused */
	double x, y;     /* in the screen's pixels */
	uint64_t landings, landed_ns;
};

struct finger {
	bool down;
	int tracking_id;
	struct screen_geometry screen; /* as it was when the finger landed */
	double start_x, start_y;       /* in the screen's pixels */
	uint64_t tap_until_ns;         /* 0 once lifting it can't be a tap on the placard */
	struct place place;
	bool dragged[2]; /* sideways, and up or down */
};

/* Starts as {.input = ..., .source = ...}, which it borrows. */
struct touch {
	struct input_state *input;
	const struct input_source *source;
	struct finger fingers[FINGERS_MAX];
	struct place places[PLACES_MAX];
	uint32_t place_count;
};

/* Lands or moves a finger. `x` and `y` run from 0 to 1 across the screen, as it is scanned out. */
void touch_move(struct touch *touch, unsigned slot, double x, double y, uint64_t now_ns);

/* Does nothing if that finger is not down. */
void touch_lift(struct touch *touch, unsigned slot, uint64_t now_ns);

/* Moves and lifts fingers to match a touch screen. Call at the end of each of its reports. */
void touch_update(struct touch *touch, const struct libevdev *device, uint64_t now_ns);
