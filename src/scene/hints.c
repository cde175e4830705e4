#include "scene/hints.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* The buttons that have a key of their own in [buttons], and may go by it in [captions] too. */
static const struct {
	const char *name;
	enum word action;
} named_buttons[] = {
	{"inc_px", WORD_DRIFT}, {"inc_py", WORD_DRIFT}, {"debug", WORD_DEBUG},
	{"reset", WORD_RESET},  {"next", WORD_NEXT},
};

static int find_named_button(const char *name)
{
	for (int i = 0; i < (int)COUNT_OF(named_buttons); i++)
		if (strcmp(name, named_buttons[i].name) == 0)
			return i;
	return -1;
}

bool hints_is_button_key(const char *key)
{
	long long line;

	return find_named_button(key) >= 0 ||
	       (strncmp(key, "line", 4) == 0 && text_to_integer(key + 4, 0, INT32_MAX, &line));
}

static const char *action_of(const struct hints_context *context, enum control_purpose purpose)
{
	const enum word actions[PURPOSES] = {
		[PURPOSE_WALK] =
			context->in_maze && !context->in_beam_view ? WORD_WALK : WORD_ENTER,
		[PURPOSE_NEXT] = WORD_NEXT,
		[PURPOSE_TOUR] = WORD_TOUR,
		[PURPOSE_BEAM] = context->in_beam_view ? WORD_FULL_SPEED : WORD_BEAM,
		[PURPOSE_MAP] = WORD_MAP,
	};

	return captions_word(context->captions, actions[purpose]);
}

/* The operator drops a hint by emptying its control's words. */
static void add(struct hints *hints, const struct hints_context *context, enum word control,
		const char *name, const char *action)
{
	struct hint hint = {captions_fill(context->captions, control, name), action};

	for (int i = 0; i < hints->count; i++)
		if (hints->list[i].action == action &&
		    strcmp(hints->list[i].control.text, hint.control.text) == 0)
			return;
	if (hint.control.text[0] && hints->count < HINTS_MAX)
		hints->list[hints->count++] = hint;
}

/* Keys come as TAB or START, and are printed on keyboards and pads as Tab and Start. */
static void add_key(struct hints *hints, const struct hints_context *context, const char *key,
		    const char *action)
{
	char name[PRESENT_NAME_SIZE];

	snprintf(name, sizeof(name), "%s", key);
	for (size_t i = 1; name[i]; i++)
		name[i] = (char)tolower((unsigned char)name[i]);
	add(hints, context, WORD_NAMED, name, action);
}

/* Returns false if this kind of device can't do it. */
static bool add_device(struct hints *hints, const struct hints_context *context,
		       enum control_kind kind, enum control_purpose purpose)
{
	const char *key = context->controls->keys[kind][purpose];
	const char *action = action_of(context, purpose);
	bool walks = purpose == PURPOSE_WALK;

	if (kind == CONTROL_TOUCH && (walks || purpose == PURPOSE_NEXT))
		add(hints, context, walks ? WORD_DRAG : WORD_TAP, "", action);
	else if (walks && (kind == CONTROL_STICK || kind == CONTROL_GAMEPAD))
		add(hints, context, WORD_STICK, "", action);
	else if (!key[0])
		return false;
	else if (walks && kind == CONTROL_MOUSE)
		add(hints, context, WORD_MOUSE, "", action);
	else if (walks && strcmp(key, "UP") == 0)
		add(hints, context, WORD_ARROWS, "", action);
	else if (kind == CONTROL_STICK)
		add(hints, context, WORD_NUMBERED, key, action);
	else
		add_key(hints, context, key, action);
	return true;
}

static const char *button_name(const struct captions *captions, const struct present_button *button)
{
	char key[24];

	snprintf(key, sizeof(key), "line%d", button->line);
	return captions_find(captions, key, "",
			     find_named_button(button->action) >= 0
				     ? captions_find(captions, button->action, "", "")
				     : "");
}

/* A button with a name is known to be there. Returns whether one has this purpose. */
static bool add_named_buttons(struct hints *hints, const struct hints_context *context,
			      enum control_purpose purpose)
{
	bool found = false;

	for (int i = 0; i < context->controls->button_count; i++) {
		const struct present_button *button = &context->controls->buttons[i];
		const char *name = button_name(context->captions, button);
		int row = find_named_button(button->action);

		if (button->purpose != purpose || !name[0])
			continue;
		add(hints, context, WORD_NAMED, name,
		    purpose != PURPOSE_OTHER ? action_of(context, purpose)
		    : row >= 0 ? captions_word(context->captions, named_buttons[row].action)
			       : "");
		found = true;
	}
	return found;
}

static bool has_wired_button(const struct controls_present *controls, enum control_purpose purpose)
{
	for (int i = 0; i < controls->button_count; i++)
		if (controls->buttons[i].wired && controls->buttons[i].purpose == purpose)
			return true;
	return false;
}

/* One way to do each thing is enough. The kinds are in the order in which visitors try them. */
static void add_purpose(struct hints *hints, const struct hints_context *context,
			enum control_purpose purpose)
{
	if (add_named_buttons(hints, context, purpose))
		return;
	for (enum control_kind kind = 0; kind < CONTROL_KINDS; kind++)
		if (context->controls->has[kind] && add_device(hints, context, kind, purpose))
			return;
	if (purpose <= PURPOSE_NEXT && has_wired_button(context->controls, purpose))
		add(hints, context, purpose == PURPOSE_WALK ? WORD_BUTTONS : WORD_BUTTON, "",
		    action_of(context, purpose));
}

static void add_own_key(struct hints *hints, const struct hints_context *context, const char *key,
			enum word action)
{
	add_key(hints, context, key, captions_word(context->captions, action));
}

/* A passer-by has five seconds, and someone at a desk has longer. */
static void add_desktop_keys(struct hints *hints, const struct hints_context *context)
{
	add_own_key(hints, context, "Q", WORD_QUIT);
	hints->needed = hints->count;
	add_purpose(hints, context, PURPOSE_BEAM);
	if (context->in_beam_view)
		add_own_key(hints, context, "SPACE", WORD_PAUSE);
	else if (context->in_maze)
		add_purpose(hints, context, PURPOSE_MAP);
	add_purpose(hints, context, PURPOSE_TOUR);
	add_own_key(hints, context, "P", WORD_SAVE);
	add_own_key(hints, context, "ESC", WORD_RESET);
	if (!context->in_terminal)
		add_own_key(hints, context, "F10", WORD_FULLSCREEN);
}

void hints_list(struct hints *hints, const struct hints_context *context)
{
	hints->count = 0;
	add_purpose(hints, context, PURPOSE_WALK);
	add_purpose(hints, context, PURPOSE_NEXT);
	for (enum control_purpose purpose = PURPOSE_TOUR; purpose <= PURPOSE_OTHER; purpose++)
		add_named_buttons(hints, context, purpose);
	hints->needed = hints->count;
	if (context->on_desktop)
		add_desktop_keys(hints, context);
}
