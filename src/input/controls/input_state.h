/*
 * What is held on all devices, and the only place that sends their commands. Where several keys,
 * lines or sticks hold the same thing the strongest counts, so it ends when the last is released.
 */
#pragma once

#include "base/clock.h"
#include "input/controls/controls.h"
#include "input/controls/keymap.h"

#define JAM_NS (120 * NS_PER_S)

enum {
	HELD_KEYS_MAX = 64 /* more are ignored */
};

/* A device or a GPIO line. Held keys point to it, so release them before freeing it. */
struct input_source {
	char name[96];
	uint64_t mouse_moved_ns;
	int mouse_travel; /* counts since the mouse last rested */
};

struct held_key {
	const struct input_source *source;
	unsigned code;
	int hold;
	double strength;
	uint64_t since_ns;
	bool jammed; /* it counts for nothing until it is released */
};

struct input_state {
	const struct controls_settings *settings;
	const struct controls_host *host;
	struct keymap keymap;
	struct held_key held[HELD_KEYS_MAX];
	int held_count;
};

/* The values are evdev's. */
enum key_change {
	KEY_CHANGE_UP,
	KEY_CHANGE_DOWN,
	KEY_CHANGE_REPEAT,
};

/* Borrows `settings` and `host`. The state may not move afterwards. */
void input_state_init(struct input_state *input, const struct controls_settings *settings,
		      const struct controls_host *host);

/* `code` tells one source's keys apart. A strength of 0 releases the key. */
void input_state_hold(struct input_state *input, const struct input_source *source, unsigned code,
		      int hold, double strength);

/* Releases all that `source` holds. */
void input_state_release(struct input_state *input, const struct input_source *source);

/*
 * A worn stick, or a bag on the keyboard, must not keep the playlist away for weeks. This ignores
 * the keys that `source` has held for JAM_NS, and returns when the next will be that old, or 0.
 */
uint64_t input_state_find_jams(struct input_state *input, const struct input_source *source,
			       uint64_t now_ns);

/* A switch that is bound to `action` changed. */
void input_state_press(struct input_state *input, const struct input_source *source, unsigned code,
		       const struct action *action, enum key_change change);

/* Both take evdev codes. */
void input_state_key(struct input_state *input, const struct input_source *source, unsigned code,
		     enum key_change change);
void input_state_motion(struct input_state *input, struct input_source *source, unsigned code,
			int amount);
