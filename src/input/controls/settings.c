#include "input/controls/settings.h"

#include <ctype.h>
#include <errno.h>
#include <libevdev/libevdev.h>
#include <stdio.h>

#include "base/text.h"

/* Each of these is also the action of its button. */
static const char *const button_names[BUTTON_NAMES] = {"inc_px", "inc_py", "debug", "reset",
						       "next"};

static int index_of(const struct bindings *bindings, int code)
{
	int at = 0;

	while (at < bindings->count && bindings->list[at].code != code)
		at++;
	return at;
}

int binding_code_of(const char *name)
{
	char upper[48] = "";
	size_t length = 0;

	for (; name[length] && length + 1 < sizeof(upper); length++)
		upper[length] = (char)toupper((unsigned char)name[length]);

	bool low = length > 0 && upper[length - 1] == '-';
	bool signed_name = low || (length > 0 && upper[length - 1] == '+');
	int axis = libevdev_event_code_from_name_n(EV_ABS, upper, length - signed_name);

	if (axis >= 0 && axis < ABS_MT_SLOT)
		return (int)binding_code_of_axis((unsigned)axis, low);
	return libevdev_event_code_from_name(EV_KEY, upper);
}

int bindings_set(struct bindings *bindings, int code, const char *text, struct problem *problem)
{
	struct action action;
	int at = index_of(bindings, code);
	int error = action_parse(text, &action, problem);

	if (error < 0)
		return error;
	if (at == BINDINGS_MAX)
		return problem_set(problem, -EINVAL, "one binding too many: a section takes %d",
				   BINDINGS_MAX);
	bindings->count = int_max(bindings->count, at + 1);
	bindings->list[at] = (struct binding){.code = code};
	snprintf(bindings->list[at].action, ACTION_TEXT_SIZE, "%s", text);
	text_make_printable(bindings->list[at].action); /* events quote it, comment and all */
	return 0;
}

/* `line26 = none` switches off the named button on that line. */
static bool is_bound_to_none(const struct bindings *lines, int line)
{
	int at = index_of(lines, line);

	return at < lines->count && !*lines->list[at].action;
}

int controls_settings_list_buttons(const struct controls_settings *settings,
				   struct wired_button buttons[BUTTONS_MAX])
{
	int count = 0;

	for (int i = 0; i < BUTTON_NAMES; i++)
		if (settings->named_lines[i] != GPIO_NONE &&
		    !is_bound_to_none(&settings->lines, settings->named_lines[i]))
			buttons[count++] = (struct wired_button){
				settings->named_lines[i], button_names[i],
				settings->named_lines[i] == BUTTON_FIRST_LINE + i};
	for (int i = 0; i < settings->lines.count; i++) {
		const struct binding *bound = &settings->lines.list[i];

		if (*bound->action)
			buttons[count++] = (struct wired_button){bound->code, bound->action, false};
	}
	return count;
}
