/* The [buttons] and [input] sections of the configuration. A plain value. */
#pragma once

#include "base/gpio/gpio.h"
#include "base/problem.h"
#include "input/hands/action.h"

enum {
	BUTTON_NAMES = 5,  /* inc_px, inc_py, debug, reset and next */
	BINDINGS_MAX = 32, /* of lines, and again of keys */
	BUTTONS_MAX = BUTTON_NAMES + BINDINGS_MAX,
};

struct binding {
	int code; /* a GPIO line, or an evdev key */
	char action[ACTION_TEXT_SIZE];
};

struct bindings {
	int count;
	struct binding list[BINDINGS_MAX];
};

enum listening {
	LISTEN_AUTO, /* while our picture covers the console */
	LISTEN_ALWAYS,
	LISTEN_OFF,
};

struct hands_settings {
	char chip[GPIO_LABEL_SIZE]; /* empty for a Pi's header */
	bool buttons_off;
	int named_lines[BUTTON_NAMES];
	struct bindings lines;
	bool active_high;
	bool pull;
	int debounce_ms;

	enum listening keyboards, gamepads;
	struct bindings keys;
	bool console;
	int console_idle_seconds;
	bool flipped;
	bool vertical_mouse;
	int mouse_percent;
	int dead_zone_percent;
};

void hands_settings_set_defaults(struct hands_settings *settings);

/* Sets one lower-case key of "buttons" or "input". Returns 0, or -EINVAL with the fix. */
int hands_settings_set(struct hands_settings *settings, const char *section, const char *key,
		       const char *value, struct problem *problem);

/* Checks the keys against each other, once all are set. Returns 0 or -EINVAL. */
int hands_settings_check(const struct hands_settings *settings, struct problem *problem);

/* Whether a button claims this line of the chip with this label. */
bool hands_settings_use_line(const struct hands_settings *settings, const char *chip, int line);

struct wired_button {
	int line;
	const char *action; /* borrowed from the settings */
};

/* Lists the named buttons and then the bound lines. Returns how many there are. */
int hands_settings_list_buttons(const struct hands_settings *settings,
				struct wired_button buttons[BUTTONS_MAX]);

/* Returns the binding's action, or NULL if there is none. */
const char *bindings_find(const struct bindings *bindings, int code);
