/* A gamepad's analogue sticks and hat. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/hands/mixer.h"

struct sticks {
	/*
	 * A bit for each axis that has been seen at rest. Pedals and triggers rest at one end, and
	 * some pads report zero until first touched: neither should walk by itself.
	 */
	uint64_t centred;
	unsigned turning_axis; /* the right stick's, or that of a lone stick */
};

void sticks_init(struct sticks *sticks, const struct libevdev *device, int dead_zone_percent);

/* Call once `device` holds the new value of the axis. */
void sticks_move(struct sticks *sticks, const struct libevdev *device, unsigned axis,
		 struct mixer *mixer, const struct hand *hand);
