/* What an evdev device is good for, judged by what it lists. A wireless receiver may be several. */
#pragma once

#include <libevdev/libevdev.h>

enum {
	INPUT_KEYBOARD = 1 << 0, /* anything that could type at the console, or shut it down */
	INPUT_MOUSE = 1 << 1,
	INPUT_GAMEPAD = 1 << 2,
	INPUT_TOUCH = 1 << 3,
	INPUT_REMOTE = 1 << 4,
	/* These are read, and grabbed, as `keyboards` says. */
	INPUT_GRABBED = INPUT_KEYBOARD | INPUT_MOUSE | INPUT_REMOTE,
	INPUT_ANY = INPUT_GRABBED | INPUT_GAMEPAD | INPUT_TOUCH,
};

unsigned device_kinds(const struct libevdev *device);

/* The kinds that a key or button belongs to, for a device of which only some kinds are read. */
unsigned device_kinds_with_key(unsigned code);
