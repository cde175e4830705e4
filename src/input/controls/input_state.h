/*
 * Where every key, line, axis and finger becomes a command and an event. Each hold goes to the
 * kiosk under its own number, and the kiosk decides which counts and which is jammed.
 */
#pragma once

#include "input/controls/controls.h"
#include "input/controls/keymap.h"

enum {
	HELD_KEYS_MAX = 64, /* more are ignored */
	FINGERS_MAX = 32,
};

/* A code names one control of a source. The first codes are evdev's keys. */
enum {
	CODE_MOTION = KEY_CNT, /* of a mouse or its wheel */
	CODE_FIRST_AXIS,
	CODE_FIRST_FINGER = CODE_FIRST_AXIS + ABS_CNT, /* two each: to turn, and to walk */
	CODE_FIRST_LINE = CODE_FIRST_FINGER + 2 * FINGERS_MAX,
	CODES = CODE_FIRST_LINE + GPIO_LINE_MAX + 1,
};

/* A device or a GPIO line. Held keys point to it, so release them before freeing it. */
struct input_source {
	char name[96];
	uint32_t number;
	/* Where the codes of buttons that have only numbers start, or 0 if they have names. */
	unsigned first_numbered_button;
	uint64_t mouse_moved_ns;
	int mouse_travel; /* counts since the mouse last rested */
};

struct held_key {
	const struct input_source *source;
	unsigned code;
	const struct action *action;
	double strength;
	uint32_t place; /* of a touch, or 0 */
	int repeats;
};

struct input_state {
	const struct controls_settings *settings;
	const struct controls_host *host;
	struct keymap keymap;
	uint32_t source_count;
	struct held_key held[HELD_KEYS_MAX];
	int held_count;
	struct controls_present present;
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

void input_state_add_source(struct input_state *input, struct input_source *source,
			    const char *name);

/*
 * Says what a control does now, and how hard it is held, from 0 (released) to 1. Only changes are
 * passed on. `action` is borrowed until the release.
 */
void input_state_set(struct input_state *input, const struct input_source *source, unsigned code,
		     const struct action *action, double strength);

/* The same for a touch. `place` is the same number whenever a finger lands there, and not 0. */
void input_state_set_at(struct input_state *input, const struct input_source *source, unsigned code,
			const struct action *action, double strength, uint32_t place);

/* Releases all that `source` holds. */
void input_state_release(struct input_state *input, const struct input_source *source);

/* Both take evdev codes. */
void input_state_key(struct input_state *input, const struct input_source *source, unsigned code,
		     enum key_change change);
void input_state_motion(struct input_state *input, struct input_source *source, unsigned code,
			int amount);

/* The strength, from -1 to 1, of a stick or drag at `offset`; 0 within the dead zone. */
double input_state_deflection(const struct input_state *input, double offset);

/* Stores `present`, and tells the host if it has changed. */
void input_state_set_present(struct input_state *input, const struct controls_present *present);
