/* The [buttons] and [input] sections of the configuration. A plain value. */
#pragma once

#include <linux/input-event-codes.h>

#include "base/gpio/gpio.h"
#include "base/problem.h"
#include "input/controls/action.h"

enum {
	/* The named buttons start here by default, as a VGA666 leaves only 22 to 27 free. */
	BUTTON_FIRST_LINE = 22,
	BUTTON_NAMES = 5,  /* inc_px, inc_py, debug, reset and next */
	BINDINGS_MAX = 32, /* of lines, and again of keys */
	BUTTONS_MAX = BUTTON_NAMES + BINDINGS_MAX,
	BINDING_CODES = KEY_CNT + 2 * ABS_CNT,
};

struct binding {
	int code; /* a GPIO line, an evdev key, or one end of an axis */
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

enum console_access {
	CONSOLE_OFF,
	CONSOLE_ON,
	CONSOLE_START, /* for five minutes after the daemon starts */
};

struct controls_settings {
	char chip[GPIO_LABEL_SIZE]; /* empty for a Pi's header */
	int named_lines[BUTTON_NAMES];
	struct bindings lines;
	bool active_high;
	bool pull;
	int debounce_ms;

	enum listening keyboards, gamepads, touch;
	struct bindings keys;
	enum console_access console;
	int console_idle_seconds;
	bool flipped;
	bool vertical_mouse;
	int mouse_percent;
	int dead_zone_percent;
};

struct wired_button {
	int line;
	const char *action; /* borrowed from the settings */
	bool is_default;
};

/* Lists the named buttons and then the bound lines. Returns how many there are. */
int controls_settings_list_buttons(const struct controls_settings *settings,
				   struct wired_button buttons[BUTTONS_MAX]);

/* Empty text binds nothing, and so overrides a default. Returns 0, or -EINVAL with the fix. */
int bindings_set(struct bindings *bindings, int code, const char *text, struct problem *problem);

/* The code for a name such as key_w, btn_south, abs_z or abs_z-, in any letter case, or -1. */
int binding_code_of(const char *name);

static inline unsigned binding_code_of_axis(unsigned axis, bool low)
{
	return KEY_CNT + 2 * axis + low;
}
