#include "input/controls/keymap.h"

#include <assert.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <string.h>

enum {
	NUMBERED_BUTTONS = 16
};

/* A terminal has no modifiers, keypad or mouse, so each of their actions has a plain key too. */
static const struct {
	unsigned code;
	const char *action;
} defaults[] = {
	{KEY_W, "forward"},
	{KEY_UP, "forward"},
	{KEY_S, "back"},
	{KEY_DOWN, "back"},
	{KEY_A, "left"},
	{KEY_D, "right"},
	{KEY_Q, "turn-left"},
	{KEY_LEFT, "turn-left"},
	{KEY_E, "turn-right"},
	{KEY_RIGHT, "turn-right"},
	{KEY_LEFTSHIFT, "run"},
	{KEY_RIGHTSHIFT, "run"},
	{KEY_X, "play run toggle"},
	{KEY_LEFTALT, "crawl"},
	{KEY_RIGHTALT, "crawl"},
	{KEY_Z, "play crawl toggle"},
	{KEY_F, "play fire"},
	{KEY_ENTER, "play fire"},
	{KEY_I, "zoom-in"},
	{KEY_O, "zoom-out"},
	{KEY_TAB, "play map toggle"},
	{KEY_C, "play noclip toggle"},

	{KEY_4, "play sky -1"},
	{KEY_KP7, "play sky -1"},
	{KEY_5, "play sky 1"},
	{KEY_KP9, "play sky 1"},
	{KEY_6, "play floor -1"},
	{KEY_KP1, "play floor -1"},
	{KEY_7, "play floor 1"},
	{KEY_KP3, "play floor 1"},
	{KEY_8, "play leak -1"},
	{KEY_9, "play leak 1"},
	{KEY_0, "wheel-sky"},
	{KEY_1, "wheel-floor"},
	{KEY_2, "wheel-leak"},
	{KEY_LEFTCTRL, "wheel-double"},
	{KEY_RIGHTCTRL, "wheel-double"},

	{KEY_GRAVE, "pin debug toggle"},
	{KEY_LEFTBRACE, "inc_px"},
	{KEY_RIGHTBRACE, "inc_py"},
	{KEY_R, "reset"},
	{KEY_N, "next"},
	{KEY_T, "tour"},
	{KEY_M, "capture"},
	{KEY_F12, "capture"},

	{KEY_B, "beam toggle"},
	{KEY_SPACE, "beam toggle-pause"},
	{KEY_F11, "beam toggle-pause"},
	{KEY_COMMA, "beam step clock"},
	{KEY_DOT, "beam step line"},
	{KEY_SLASH, "beam step frame"},
	{KEY_K, "beam step clock -1"},
	{KEY_L, "beam step line -1"},
	{KEY_SEMICOLON, "beam step frame -1"},
	{KEY_MINUS, "beam slower"},
	{KEY_KPMINUS, "beam slower"},
	{KEY_EQUAL, "beam faster"},
	{KEY_KPPLUS, "beam faster"},

	{BTN_LEFT, "play fire"},
	{BTN_RIGHT, "forward"},
	{BTN_TOUCH, "next"}, /* a tap on the placard */

	/* A television's remote has the arrows too. */
	{KEY_OK, "play fire"},
	{KEY_SELECT, "play fire"},
	{KEY_CHANNELUP, "next"},
	{KEY_EXIT, "tour"},

	{BTN_DPAD_UP, "forward"},
	{BTN_DPAD_DOWN, "back"},
	{BTN_DPAD_LEFT, "turn-left"},
	{BTN_DPAD_RIGHT, "turn-right"},
	/* The D-pad of an Xbox dance mat or arcade stick, and of some wireless pads. */
	{BTN_TRIGGER_HAPPY1, "turn-left"},
	{BTN_TRIGGER_HAPPY2, "turn-right"},
	{BTN_TRIGGER_HAPPY3, "forward"},
	{BTN_TRIGGER_HAPPY4, "back"},
	{BTN_GEAR_UP, "forward"},
	{BTN_GEAR_DOWN, "back"},
	{BTN_TL, "left"},
	{BTN_TR, "right"},
	{BTN_SOUTH, "play fire"},
	{BTN_EAST, "run"},
	{BTN_WEST, "crawl"},
	{BTN_NORTH, "play map toggle"},
	{BTN_THUMBL, "zoom-out"},
	{BTN_THUMBR, "zoom-in"},
	{BTN_START, "next"},
	{BTN_SELECT, "tour"},

	/* Joysticks, arcade encoders and plain USB pads number their buttons from here. */
	{BTN_TRIGGER, "play fire"},
	{BTN_THUMB, "run"},
	{BTN_THUMB2, "crawl"},
	{BTN_TOP, "play map toggle"},
	{BTN_TOP2, "left"},
	{BTN_PINKIE, "right"},
	{BTN_BASE, "zoom-out"},
	{BTN_BASE2, "zoom-in"},
	{BTN_BASE3, "tour"},
	{BTN_BASE4, "next"},
	{BTN_BASE5, "zoom-out"},
	{BTN_BASE6, "zoom-in"},
	/* Adapters for console pads put the D-pad on buttons 13 to 16. */
	{BTN_JOYSTICK + 12, "forward"},
	{BTN_JOYSTICK + 13, "turn-right"},
	{BTN_JOYSTICK + 14, "back"},
	{BTN_JOYSTICK + 15, "turn-left"},
};

static_assert(1 + COUNT_OF(defaults) + 2 * BINDINGS_MAX <= KEYMAP_ACTIONS_MAX,
	      "every binding fits, and its opposite");

static void bind_key(struct keymap *keymap, uint8_t at, unsigned code, const char *text)
{
	struct problem checked_at_load;

	action_parse(text, &keymap->actions[at], &checked_at_load);
	keymap->index[code] = at;
}

void keymap_init(struct keymap *keymap, const struct bindings *configured)
{
	uint8_t count = 0;

	memset(keymap, 0, sizeof(*keymap));
	for (size_t i = 0; i < COUNT_OF(defaults); i++)
		bind_key(keymap, ++count, defaults[i].code, defaults[i].action);
	for (int i = 0; i < configured->count; i++)
		bind_key(keymap, ++count, (unsigned)configured->list[i].code,
			 configured->list[i].action);
	/* Unless it is bound too, an axis's low end does the opposite of its high end. */
	for (unsigned axis = 0; axis < ABS_CNT; axis++) {
		const struct action *high =
			&keymap->actions[keymap->index[binding_code_of_axis(axis, false)]];
		unsigned low = binding_code_of_axis(axis, true);

		if (keymap->index[low] || !action_is_movement(high))
			continue;
		bind_key(keymap, ++count, low, play_action_names[high->hold ^ 1]);
		keymap->actions[count].strength = high->strength;
	}
}

/* From 1, or 0 if the key has a name. */
static unsigned button_number(unsigned code, unsigned first_numbered)
{
	return first_numbered && code - first_numbered < NUMBERED_BUTTONS
		       ? code - first_numbered + 1
		       : 0;
}

const struct action *keymap_key(const struct keymap *keymap, unsigned code, unsigned first_numbered)
{
	unsigned at = code < KEY_CNT ? keymap->index[code] : 0;
	unsigned number = button_number(code, first_numbered);

	/* On a pad, 13 and 14 are its home button and the like, and never half of a D-pad. */
	if (number > 0 && at <= COUNT_OF(defaults))
		at = number > 12 && first_numbered == BTN_GAMEPAD
			     ? 0
			     : keymap->index[BTN_JOYSTICK + number - 1];
	return &keymap->actions[at];
}

const struct action *keymap_axis(const struct keymap *keymap, unsigned axis, bool low)
{
	unsigned this_end = keymap->index[binding_code_of_axis(axis, low)];
	unsigned other_end = keymap->index[binding_code_of_axis(axis, !low)];

	return this_end || other_end ? &keymap->actions[this_end] : NULL;
}

/*
 * Where several keys serve, the last is named, which is the arrow and not W. Many keyboards list
 * media keys that they lack, such as Channel Up, so those are named only if nothing else serves.
 */
void keymap_describe(const struct keymap *keymap, enum control_kind kind, const bool keys[KEY_CNT],
		     unsigned first_numbered, struct controls_present *present)
{
	bool has_sticks = kind == CONTROL_STICK || kind == CONTROL_GAMEPAD;

	present->has[kind] |= has_sticks || kind == CONTROL_TOUCH || kind == CONTROL_MOUSE;
	for (unsigned code = 0; code < KEY_CNT; code++) {
		enum control_purpose purpose =
			action_purpose(keymap_key(keymap, code, first_numbered));
		unsigned number = button_number(code, first_numbered);

		if (!keys[code] || purpose == PURPOSE_OTHER ||
		    (has_sticks && purpose == PURPOSE_WALK))
			continue;

		char *text = present->keys[kind][purpose];
		if (kind == CONTROL_KEYBOARD && code > KEY_DELETE && *text)
			continue;
		memset(text, 0, PRESENT_NAME_SIZE);
		if (number > 0)
			snprintf(text, PRESENT_NAME_SIZE, "%u", number);
		else
			snprintf(text, PRESENT_NAME_SIZE, "%s",
				 libevdev_event_code_get_name(EV_KEY, code) + strlen("KEY_"));
		present->has[kind] = true;
	}
}
