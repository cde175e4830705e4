#include "input/controls/gamepad.h"

#include <math.h>

enum {
	/* Coarse, so that the tremor of a stick that is held still sends few commands. */
	STRENGTH_STEPS = 32
};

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

static bool is_centred(const struct libevdev *device, unsigned axis, int dead_zone_percent)
{
	return libevdev_has_event_code(device, EV_ABS, axis) &&
	       deflection(device, axis, dead_zone_percent) == 0;
}

/*
 * Linux's own pad drivers put the right stick on RX and RY, and the triggers on Z and RZ. Many pads
 * without one have them the other way round, which shows only in where the axes rest.
 */
static bool has_right_stick_on_z(const struct libevdev *device, int dead_zone_percent)
{
	return deflection(device, ABS_RX, dead_zone_percent) == -1 &&
	       deflection(device, ABS_RY, dead_zone_percent) == -1 &&
	       is_centred(device, ABS_Z, dead_zone_percent) &&
	       is_centred(device, ABS_RZ, dead_zone_percent);
}

static void learn(struct gamepad *gamepad, const struct libevdev *device, unsigned axis,
		  int dead_zone_percent)
{
	if (is_centred(device, axis, dead_zone_percent))
		gamepad->centred |= UINT64_C(1) << axis;
	if (!(gamepad->centred >> ABS_RX & 1) && has_right_stick_on_z(device, dead_zone_percent))
		gamepad->turning_axis = ABS_Z;
}

void gamepad_init(struct gamepad *gamepad, const struct libevdev *device, int dead_zone_percent)
{
	/* Arcade encoders list an RX that nothing moves, but no RY. */
	bool two_sticks = libevdev_has_event_code(device, EV_ABS, ABS_RX) &&
			  libevdev_has_event_code(device, EV_ABS, ABS_RY);

	*gamepad = (struct gamepad){.turning_axis = two_sticks ? ABS_RX : ABS_X};
	for (unsigned axis = 0; axis < ABS_CNT; axis++)
		learn(gamepad, device, axis, dead_zone_percent);
}

/* What the axis holds at its low end, or -1. The next action is its opposite. */
static int low_action(const struct gamepad *gamepad, unsigned axis)
{
	if (axis == gamepad->turning_axis || axis == ABS_HAT0X)
		return PLAY_TURN_LEFT;
	if (axis == ABS_Y || axis == ABS_HAT0Y)
		return PLAY_FORWARD;
	return axis == ABS_X ? PLAY_LEFT : -1;
}

void gamepad_move(struct gamepad *gamepad, const struct libevdev *device, unsigned axis,
		  struct input_state *input, const struct input_source *source)
{
	learn(gamepad, device, axis, input->settings->dead_zone_percent);

	double amount = deflection(device, axis, input->settings->dead_zone_percent);
	int low = low_action(gamepad, axis);

	if (low >= 0 && gamepad->centred >> axis & 1) {
		input_state_hold(input, source, KEY_CNT + axis, low, fmax(-amount, 0));
		input_state_hold(input, source, KEY_CNT + axis, low + 1, fmax(amount, 0));
	}
}
