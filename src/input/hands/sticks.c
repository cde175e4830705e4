#include "input/hands/sticks.h"

#include <math.h>

enum {
	/* Coarse, so that the tremor of a stick that is held still sends few commands. */
	STRENGTH_STEPS = 32
};

static const unsigned axes[] = {ABS_X, ABS_Y, ABS_RX, ABS_HAT0X, ABS_HAT0Y};

/* From -1 to 1, rising from 0 at the edge of the dead zone. */
static double deflection(const struct libevdev *device, unsigned axis, int dead_zone_percent)
{
	const struct input_absinfo *info = libevdev_get_abs_info(device, axis);

	if (!info || info->maximum <= info->minimum)
		return 0;

	double reach = ((double)info->maximum - info->minimum) / 2;
	double offset = (info->value - (info->minimum + reach)) / reach;
	double dead_zone = dead_zone_percent / 100.0;
	double strength = fmin(fmax((fabs(offset) - dead_zone) / (1 - dead_zone), 0), 1);

	return copysign(round(strength * STRENGTH_STEPS) / STRENGTH_STEPS, offset);
}

void sticks_init(struct sticks *sticks, const struct libevdev *device, int dead_zone_percent)
{
	sticks->centred = 0;
	for (size_t i = 0; i < COUNT_OF(axes); i++)
		if (deflection(device, axes[i], dead_zone_percent) == 0)
			sticks->centred |= 1U << i;
}

/* What the axis holds at its low end. The next action is its opposite. */
static enum play_action low_action(const struct libevdev *device, unsigned axis)
{
	if (axis == ABS_Y || axis == ABS_HAT0Y)
		return PLAY_FORWARD;
	/* A lone stick has to do the turning. */
	return axis == ABS_X && libevdev_has_event_code(device, EV_ABS, ABS_RX) ? PLAY_LEFT
										: PLAY_TURN_LEFT;
}

void sticks_move(struct sticks *sticks, const struct libevdev *device, unsigned axis,
		 struct mixer *mixer, const struct hand *hand)
{
	size_t at = 0;

	while (at < COUNT_OF(axes) && axes[at] != axis)
		at++;
	if (at == COUNT_OF(axes))
		return;

	double amount = deflection(device, axis, mixer->settings->dead_zone_percent);
	int low = (int)low_action(device, axis);

	if (amount == 0)
		sticks->centred |= 1U << at;
	if (sticks->centred & 1U << at) {
		mixer_grip(mixer, hand, KEY_CNT + axis, low, fmax(-amount, 0));
		mixer_grip(mixer, hand, KEY_CNT + axis, low + 1, fmax(amount, 0));
	}
}
