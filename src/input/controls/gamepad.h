/* A gamepad's analogue sticks and hat. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/controls/input_state.h"

struct gamepad {
	/*
	 * A bit for each axis that has been seen at rest. Pedals and triggers rest at one end, and
	 * some pads report zero until first touched: neither should walk by itself.
	 */
	uint64_t centred;
	unsigned turning_axis; /* the right stick's, or that of a lone stick */
};

void gamepad_init(struct gamepad *gamepad, const struct libevdev *device, int dead_zone_percent);

/* Call once `device` holds the new value of the axis. */
void gamepad_move(struct gamepad *gamepad, const struct libevdev *device, unsigned axis,
		  struct input_state *input, const struct input_source *source);
