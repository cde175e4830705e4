#include "input/hands/hands_settings.h"

#include <ctype.h>
#include <errno.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

/* Each of these is also the action of its button. */
static const char *const button_names[BUTTON_NAMES] = {"inc_px", "inc_py", "debug", "reset",
						       "next"};

enum {
	FIRST_DEFAULT_LINE = 22 /* a VGA666 leaves only 22 to 27 free */
};

/* One `key = value` on its way in. */
struct entry {
	const char *key, *value;
	struct problem *problem;
};

void hands_settings_set_defaults(struct hands_settings *settings)
{
	memset(settings, 0, sizeof(*settings));
	for (int i = 0; i < BUTTON_NAMES; i++)
		settings->named_lines[i] = FIRST_DEFAULT_LINE + i;
	settings->pull = true;
	settings->debounce_ms = 5;
	settings->console = true;
	settings->console_idle_seconds = 600;
	settings->mouse_percent = 100;
	settings->dead_zone_percent = 20;
}

static bool is_key(const struct entry *entry, const char *key)
{
	return strcmp(entry->key, key) == 0;
}

static bool is_none(const struct entry *entry)
{
	return strcasecmp(entry->value, "none") == 0 || !*entry->value;
}

static int refuse(const struct entry *entry, const char *expected)
{
	return problem_set(entry->problem, -EINVAL, "%s must be %s, not '%s'", entry->key, expected,
			   entry->value);
}

static int set_switch(const struct entry *entry, bool *field)
{
	return text_to_switch(entry->value, field) ? 0 : refuse(entry, "on or off");
}

static int set_number(const struct entry *entry, int low, int high, const char *unit, int *field)
{
	long long number;

	if (!text_to_integer(entry->value, low, high, &number))
		return problem_set(entry->problem, -EINVAL, "%s must be %d..%d (%s), not '%s'",
				   entry->key, low, high, unit, entry->value);
	*field = (int)number;
	return 0;
}

static int set_line(const struct entry *entry, int *line)
{
	if (!is_none(entry))
		return set_number(entry, 0, GPIO_LINE_MAX, "a GPIO line; or none", line);
	*line = GPIO_NONE;
	return 0;
}

static int set_chip(const struct entry *entry, struct hands_settings *settings)
{
	if (strlen(entry->value) >= sizeof(settings->chip))
		return refuse(entry, "auto, none or a label as gpiodetect shows it in brackets");
	settings->buttons_off = strcasecmp(entry->value, "none") == 0;

	bool labelled = !settings->buttons_off && strcasecmp(entry->value, "auto") != 0;
	memset(settings->chip, 0, sizeof(settings->chip));
	snprintf(settings->chip, sizeof(settings->chip), "%s", labelled ? entry->value : "");
	return 0;
}

static int set_polarity(const struct entry *entry, bool *active_high)
{
	static const char *const names[] = {"low", "high"};
	int found = text_find_name(entry->value, names, COUNT_OF(names));

	if (found < 0)
		return refuse(entry, "low (a switch to ground) or high (a switch to 3.3 V)");
	*active_high = found;
	return 0;
}

static int set_listening(const struct entry *entry, enum listening *listening)
{
	static const char *const names[] = {
		[LISTEN_AUTO] = "auto", [LISTEN_ALWAYS] = "always", [LISTEN_OFF] = "off"};
	int found = text_find_name(entry->value, names, COUNT_OF(names));

	if (found < 0)
		return refuse(entry, "auto, always or off");
	*listening = (enum listening)found;
	return 0;
}

static int index_of(const struct bindings *bindings, int code)
{
	int at = 0;

	while (at < bindings->count && bindings->list[at].code != code)
		at++;
	return at;
}

const char *bindings_find(const struct bindings *bindings, int code)
{
	int at = index_of(bindings, code);

	return at < bindings->count ? bindings->list[at].action : NULL;
}

/* A binding to none is kept as empty text, since it overrides a default. */
static int set_binding(const struct entry *entry, int code, struct bindings *bindings)
{
	const char *text = is_none(entry) ? "" : entry->value;
	struct action action;
	int at = index_of(bindings, code);
	int error = action_parse(text, &action, entry->problem);

	if (error < 0)
		return error;
	if (at == BINDINGS_MAX)
		return problem_set(entry->problem, -EINVAL,
				   "%s is one binding too many: a section takes %d", entry->key,
				   BINDINGS_MAX);
	bindings->count = int_max(bindings->count, at + 1);
	bindings->list[at] = (struct binding){.code = code};
	snprintf(bindings->list[at].action, ACTION_TEXT_SIZE, "%s", text);
	return 0;
}

static int set_buttons_key(struct hands_settings *settings, const struct entry *entry)
{
	int named = text_find_name(entry->key, button_names, BUTTON_NAMES);
	long long line;

	if (named >= 0)
		return set_line(entry, &settings->named_lines[named]);
	if (is_key(entry, "chip"))
		return set_chip(entry, settings);
	if (is_key(entry, "active"))
		return set_polarity(entry, &settings->active_high);
	if (is_key(entry, "pull"))
		return set_switch(entry, &settings->pull);
	if (is_key(entry, "debounce"))
		return set_number(entry, 0, 1000, "milliseconds", &settings->debounce_ms);
	if (strncmp(entry->key, "line", 4) == 0 &&
	    text_to_integer(entry->key + 4, 0, GPIO_LINE_MAX, &line))
		return set_binding(entry, (int)line, &settings->lines);
	return problem_set(
		entry->problem, -EINVAL,
		"[buttons] has no key '%s'; it takes chip, inc_px, inc_py, debug, reset, "
		"next, active, pull, debounce, and line0 to line%d",
		entry->key, GPIO_LINE_MAX);
}

/* The evdev code of a name such as key_w or btn_south, or -1. */
static int key_code(const char *name)
{
	char upper[48] = "";

	for (size_t i = 0; name[i] && i + 1 < sizeof(upper); i++)
		upper[i] = (char)toupper((unsigned char)name[i]);
	return libevdev_event_code_from_name(EV_KEY, upper);
}

static int set_input_key(struct hands_settings *settings, const struct entry *entry)
{
	if (is_key(entry, "keyboards"))
		return set_listening(entry, &settings->keyboards);
	if (is_key(entry, "gamepads"))
		return set_listening(entry, &settings->gamepads);
	if (is_key(entry, "console"))
		return set_switch(entry, &settings->console);
	if (is_key(entry, "console_idle"))
		return set_number(entry, 1, 86400, "seconds", &settings->console_idle_seconds);
	if (is_key(entry, "flipped"))
		return set_switch(entry, &settings->flipped);
	if (is_key(entry, "vertical_mouse"))
		return set_switch(entry, &settings->vertical_mouse);
	if (is_key(entry, "mouse_speed"))
		return set_number(entry, 0, 1000, "percent", &settings->mouse_percent);
	if (is_key(entry, "dead_zone"))
		return set_number(entry, 1, 90, "percent", &settings->dead_zone_percent);

	int code = key_code(entry->key);
	if (code >= 0)
		return set_binding(entry, code, &settings->keys);
	return problem_set(entry->problem, -EINVAL,
			   "[input] has no key '%s'; it takes keyboards, gamepads, console, "
			   "console_idle, flipped, vertical_mouse, mouse_speed, dead_zone, and key "
			   "names as evtest shows them, such as key_f1 or btn_south",
			   entry->key);
}

int hands_settings_set(struct hands_settings *settings, const char *section, const char *key,
		       const char *value, struct problem *problem)
{
	struct entry entry = {key, value, problem};

	return strcmp(section, "buttons") == 0 ? set_buttons_key(settings, &entry)
					       : set_input_key(settings, &entry);
}

int hands_settings_list_buttons(const struct hands_settings *settings,
				struct wired_button buttons[BUTTONS_MAX])
{
	int count = 0;

	if (settings->buttons_off)
		return 0;
	for (int i = 0; i < BUTTON_NAMES; i++)
		if (settings->named_lines[i] != GPIO_NONE)
			buttons[count++] =
				(struct wired_button){settings->named_lines[i], button_names[i]};
	for (int i = 0; i < settings->lines.count; i++) {
		const struct binding *bound = &settings->lines.list[i];

		if (*bound->action)
			buttons[count++] = (struct wired_button){bound->code, bound->action};
	}
	return count;
}

int hands_settings_check(const struct hands_settings *settings, struct problem *problem)
{
	struct wired_button buttons[BUTTONS_MAX];
	int count = hands_settings_list_buttons(settings, buttons);

	for (int i = 0; i < count; i++)
		for (int j = i + 1; j < count; j++)
			if (buttons[i].line == buttons[j].line)
				return problem_set(problem, -EINVAL,
						   "[buttons] gives line %d to both '%s' and '%s'; "
						   "move one, or set %s = none",
						   buttons[i].line, buttons[i].action,
						   buttons[j].action, buttons[i].action);
	return 0;
}

bool hands_settings_use_line(const struct hands_settings *settings, const char *chip, int line)
{
	struct wired_button buttons[BUTTONS_MAX];
	int count = hands_settings_list_buttons(settings, buttons);

	for (int i = 0; i < count; i++)
		if (buttons[i].line == line)
			return strcmp(settings->chip, chip) == 0;
	return false;
}
