/* The action of each evdev key and button: as configured, or else its default. */
#pragma once

#include <linux/input-event-codes.h>

#include "input/controls/settings.h"

enum {
	KEYMAP_ACTIONS_MAX = 160
};

struct keymap {
	uint8_t index[KEY_CNT]; /* in `actions`, whose first is that of every unbound key */
	struct action actions[KEYMAP_ACTIONS_MAX];
};

/* Borrows `configured`. The keymap may not move afterwards. */
void keymap_init(struct keymap *keymap, const struct bindings *configured);

const struct action *keymap_action(const struct keymap *keymap, unsigned code);
