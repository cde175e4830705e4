/* The action of each evdev key, button and axis: as configured, or else its default. */
#pragma once

#include "input/controls/settings.h"

enum {
	KEYMAP_ACTIONS_MAX = 192
};

struct keymap {
	uint8_t index[BINDING_CODES]; /* in `actions`, whose first is that of every unbound key */
	struct action actions[KEYMAP_ACTIONS_MAX];
};

/* Borrows `configured`. The keymap may not move afterwards. */
void keymap_init(struct keymap *keymap, const struct bindings *configured);

/*
 * A device whose buttons have only numbers gives the code of its first, or else 0. Unless they are
 * configured by their own codes, they then act as a joystick's buttons of the same numbers.
 */
const struct action *keymap_key(const struct keymap *keymap, unsigned code,
				unsigned first_numbered);

/* What one end of an axis is configured to do. NULL if neither is: the device then decides. */
const struct action *keymap_axis(const struct keymap *keymap, unsigned axis, bool low);

/*
 * Adds a device of this kind to `present`, with a key for each purpose that one of `keys` serves.
 * `keys` has a flag for each evdev key.
 */
void keymap_describe(const struct keymap *keymap, enum control_kind kind, const bool keys[KEY_CNT],
		     unsigned first_numbered, struct controls_present *present);
