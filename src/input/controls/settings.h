/* The [buttons] and [input] sections of the configuration. A plain value. */
#pragma once

#include "base/gpio/gpio.h"
#include "base/problem.h"
#include "input/controls/action.h"

enum {
	/* The named buttons start here by default, as a VGA666 leaves only 22 to 27 free. */
	BUTTON_FIRST_LINE = 22,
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

struct controls_settings {
	char chip[GPIO_LABEL_SIZE]; /* empty for a Pi's header */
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

struct wired_button {
	int line;
	const char *action; /* borrowed from the settings */
};

/* Lists the named buttons and then the bound lines. Returns how many there are. */
int controls_settings_list_buttons(const struct controls_settings *settings,
				   struct wired_button buttons[BUTTONS_MAX]);

/* Empty text binds nothing, and so overrides a default. Returns 0, or -EINVAL with the fix. */
int bindings_set(struct bindings *bindings, int code, const char *text, struct problem *problem);
