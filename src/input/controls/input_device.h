/* One /dev/input/event* node. */
#pragma once

#include <sys/types.h>

#include "input/controls/console_keys.h"
#include "input/controls/gamepad.h"
#include "input/controls/input_state.h"

/* What a device is good for. A wireless receiver may be several at once. */
enum {
	INPUT_KEYBOARD = 1 << 0, /* anything that could type at the console, or shut it down */
	INPUT_MOUSE = 1 << 1,
	INPUT_GAMEPAD = 1 << 2,
	INPUT_UNKNOWN = INPUT_KEYBOARD | INPUT_MOUSE | INPUT_GAMEPAD, /* until it has been opened */
};

/* What all devices share. */
struct input_context {
	sd_event *loop;
	struct input_state *input;
	struct console_keys console;
	/* Started when a device has gone, or is free to be grabbed. */
	sd_event_source *rescan;
	uint64_t resyncs;
};

struct input_device {
	struct input_device *next;
	struct input_context *context;
	char path[32];
	ino_t inode; /* tells it from a later device at the same path */
	uint64_t found_ns;
	unsigned kinds, kinds_read;
	int error; /* why it can't be opened or grabbed */

	struct input_source source;
	struct libevdev *evdev; /* NULL while closed */
	sd_event_source *events, *jam_timer;
	uint64_t key_changed_ns;
	struct gamepad gamepad;
	bool grabbed;
	uint64_t waiting_since_ns; /* for its keys to come up; else 0 */
};

/* Returns NULL when memory runs out. The device starts closed. */
struct input_device *input_device_new(struct input_context *context, const char *path, ino_t inode);
void input_device_free(struct input_device *device);

/*
 * Opens the device if it is of a kind in `read`, and closes it if not; likewise grabs it if it is
 * of a kind in `grab`. Returns false if that has to be tried again later.
 */
bool input_device_use(struct input_device *device, unsigned read, unsigned grab);
