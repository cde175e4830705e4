/* The axes of a gamepad, arcade stick, joystick or wheel, and how its buttons are numbered. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/controls/input_state.h"

enum {
	GAMEPAD_AXES = ABS_MT_SLOT
};

enum axis_role {
	AXIS_UNUSED,
	AXIS_STEERING, /* the first stick's horizontal, or a wheel */
	AXIS_TURNING,  /* a hat's horizontal */
	AXIS_WALKING,
	AXIS_SECOND_HORIZONTAL,
	AXIS_SECOND_VERTICAL,
};

struct axis {
	bool listed;
	enum axis_role role;
	unsigned partner; /* the other axis of a second stick; otherwise itself */
	double position;  /* from -1 to 1 */
	int rest;         /* where it was found: -1, 0 or 1 */
	bool reported;    /* it has changed since the device was opened */
	bool is_stick;    /* it has been seen to rest in the middle, as a stick does */
	bool pushed;      /* and then to leave the middle */
	bool returned;    /* and then to come back, as only a stick does */
	bool may_be_trigger;
	uint64_t centred_since_ns; /* 0 while it or its partner is off centre */
};

struct gamepad {
	struct input_state *input;
	const struct input_source *source;
	const struct libevdev *device;
	struct axis axes[GAMEPAD_AXES];
	bool first_stick_walks;       /* it or a hat has moved, so the pad really has one */
	uint64_t two_sticks_until_ns; /* the first stick steps aside until then, and turns after */
};

/* Borrows all three, and sets the source's `first_numbered_button`. */
void gamepad_init(struct gamepad *pad, struct input_state *input, struct input_source *source,
		  const struct libevdev *device, uint64_t now_ns);

/* Call at the end of each report, when the device holds its new values. */
void gamepad_update(struct gamepad *pad, uint64_t now_ns);
