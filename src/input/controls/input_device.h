/* One /dev/input/event* node. */
#pragma once

#include <sys/types.h>

#include "input/controls/console_keys.h"
#include "input/controls/device_kinds.h"
#include "input/controls/gamepad.h"
#include "input/controls/touch.h"

/* What all devices share. */
struct input_context {
	sd_event *loop;
	struct input_state *input;
	struct console_keys console;
	/* Started when a device has gone, is free to be grabbed, or first shows that it works. */
	sd_event_source *rescan;
	uint64_t resyncs;
};

struct input_device {
	struct input_device *next;
	struct input_context *context;
	char path[32];
	ino_t inode; /* tells it from a later device at the same path */
	uint64_t found_ns;
	unsigned kinds, kinds_read; /* it may be of any kind until it has been opened */
	int error;                  /* why it can't be opened or grabbed */

	struct input_source source;
	struct libevdev *evdev; /* NULL while closed */
	sd_event_source *events;
	bool has_sent_key;
	struct gamepad gamepad;
	struct touch touch;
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

/* Whether it is being read, and someone could use it. */
bool input_device_works(const struct input_device *device);

/* Adds it to `present`. It must work. */
void input_device_describe(const struct input_device *device, struct controls_present *present);
