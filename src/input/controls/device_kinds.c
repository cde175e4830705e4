#include "input/controls/device_kinds.h"

#include <stdbool.h>

static bool has_key(const struct libevdev *device, unsigned code)
{
	return libevdev_has_event_code(device, EV_KEY, code);
}

static bool has_axis(const struct libevdev *device, unsigned code)
{
	return libevdev_has_event_code(device, EV_ABS, code);
}

static bool has_key_between(const struct libevdev *device, unsigned first, unsigned last)
{
	for (unsigned code = first; code <= last; code++)
		if (has_key(device, code))
			return true;
	return false;
}

/* A USB keyboard's power key is a device of its own. The machine's own button is left alone. */
static bool is_keyboard(const struct libevdev *device)
{
	int bus = libevdev_get_id_bustype(device);

	return has_key_between(device, KEY_ESC, KEY_DELETE) ||
	       ((bus == BUS_USB || bus == BUS_BLUETOOTH) &&
		has_key_between(device, KEY_MUTE, BTN_MISC - 1));
}

/* Touchpads and drawing tablets name their tool. Some mice list every axis that there is. */
static bool is_touch_screen(const struct libevdev *device)
{
	bool absolute_mouse =
		has_key(device, BTN_LEFT) && !libevdev_has_event_code(device, EV_REL, REL_X);

	if (!has_axis(device, ABS_X) && !has_axis(device, ABS_MT_POSITION_X))
		return false;
	return libevdev_has_property(device, INPUT_PROP_DIRECT) ||
	       ((has_key(device, BTN_TOUCH) || absolute_mouse) &&
		!has_key(device, BTN_TOOL_FINGER) && !has_key(device, BTN_TOOL_PEN) &&
		!has_key_between(device, BTN_JOYSTICK, BTN_THUMBR));
}

static bool is_gamepad(const struct libevdev *device)
{
	if (has_key_between(device, BTN_JOYSTICK, BTN_THUMBR) ||
	    has_key_between(device, BTN_DPAD_UP, BTN_DPAD_RIGHT))
		return true;
	if (is_keyboard(device) || has_key_between(device, BTN_MOUSE, BTN_TASK) ||
	    has_key_between(device, BTN_DIGI, BTN_TOOL_QUADTAP) ||
	    libevdev_has_property(device, INPUT_PROP_DIRECT))
		return false;
	/* X, Y and Z with no button are an accelerometer, whose driver may not say so. */
	return has_axis(device, ABS_HAT0X) || has_axis(device, ABS_WHEEL) ||
	       (has_axis(device, ABS_X) &&
		(!has_axis(device, ABS_Z) || libevdev_has_event_type(device, EV_KEY))) ||
	       has_key(device, BTN_TRIGGER_HAPPY1);
}

unsigned device_kinds(const struct libevdev *device)
{
	if (libevdev_has_property(device, INPUT_PROP_ACCELEROMETER))
		return 0;
	/* Each HDMI port has one, which lists a keyboard's keys and a mouse's axes. */
	if (libevdev_get_id_bustype(device) == BUS_CEC)
		return INPUT_REMOTE;

	bool touch = is_touch_screen(device);
	return (is_keyboard(device) ? INPUT_KEYBOARD : 0U) |
	       (libevdev_has_event_code(device, EV_REL, REL_X) ? INPUT_MOUSE : 0U) |
	       (touch ? INPUT_TOUCH : 0U) | (!touch && is_gamepad(device) ? INPUT_GAMEPAD : 0U);
}

unsigned device_kinds_with_key(unsigned code)
{
	if (code >= BTN_DIGI && code <= BTN_TOOL_QUADTAP)
		return 0; /* touch.c reads these */
	if ((code >= BTN_JOYSTICK && code <= BTN_GEAR_UP) ||
	    (code >= BTN_DPAD_UP && code <= BTN_DPAD_RIGHT) || code >= BTN_TRIGGER_HAPPY)
		return INPUT_GAMEPAD;
	/* Some pads send their D-pad as arrow keys. */
	if ((code >= BTN_0 && code <= BTN_9) || code == KEY_UP || code == KEY_DOWN ||
	    code == KEY_LEFT || code == KEY_RIGHT)
		return INPUT_GAMEPAD | INPUT_GRABBED;
	return INPUT_GRABBED;
}
