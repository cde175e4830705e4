/* What a key or line is bound to: something that it holds, or a command of the socket. */
#pragma once

#include "control/command.h"
#include "control/controls_present.h"

enum {
	ACTION_TEXT_SIZE = 128
};

/* The first holds are the game's, with the values of enum play_action up to PLAY_CRAWL. */
enum hold {
	HOLD_FIRST_PIN = PLAY_CRAWL + 1, /* plus an enum command_pin */
	/* These only change what the mouse wheel does. */
	HOLD_WHEEL_SKY = HOLD_FIRST_PIN + PINS,
	HOLD_WHEEL_FLOOR,
	HOLD_WHEEL_LEAK,
	HOLD_WHEEL_DOUBLE,
	HOLDS,
};

enum action_kind {
	ACTION_NONE,
	ACTION_HOLD,
	ACTION_COMMAND,
	ACTION_CAPTURE, /* of the pointer, by a window */
	ACTION_REPORT,  /* nothing but its events, for a script */
};

/* Don't copy one, as its command may point into it. */
struct action {
	enum action_kind kind;
	int hold;
	double strength;  /* of a movement whose control is pushed all the way */
	const char *text; /* borrowed */
	struct command command;
	uint8_t spi_bytes[ACTION_TEXT_SIZE / 2];
};

/* Empty text is ACTION_NONE. Returns 0 or -EINVAL. */
int action_parse(const char *text, struct action *action, struct problem *problem);

/* Whether a key's auto-repeat should do it again: steps yes, toggles no. */
bool action_repeats(const struct action *action);

/* Whether it walks, turns or zooms, at any strength. Each such action's opposite is `hold ^ 1`. */
bool action_is_movement(const struct action *action);
const struct action *action_of_movement(int hold);

enum control_purpose action_purpose(const struct action *action);
