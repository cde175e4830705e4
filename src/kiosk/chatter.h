/*
 * Finds controls that press themselves again and again, such as a loose contact, a stick at the
 * edge of its dead zone or a ghost touch. None is held for long, so holds.h can't see the jam.
 *
 * A person taps too, but soon rests or tries something else. So a control is jammed after either of
 * two streaks of presses, and works again after the rest that would have ended that streak:
 *
 * - Two minutes with no rest of 5 s, in which no other control was pressed.
 * - An hour with no rest of 30 s, in which no other control came back from such a rest. This finds
 *   slow faults, and several that take turns.
 */
#pragma once

#include "control/command.h"

enum {
	CHATTER_CONTROLS_MAX = 32, /* the one that has rested longest is forgotten */
};

enum streak_kind {
	STREAK_SHORT,
	STREAK_LONG,
	STREAK_KINDS,
};

struct streak {
	uint64_t since_ns;
	int presses;
	bool is_jam;
};

struct pressed_control {
	uint64_t press_id; /* these two as in struct command */
	uint32_t control;
	uint64_t last_ns; /* of a press or a release */
	struct streak streaks[STREAK_KINDS];
	char source[64];
};

/* All zero knows no control. */
struct chatter {
	struct pressed_control list[CHATTER_CONTROLS_MAX];
	int count;
};

enum chatter_verdict {
	CHATTER_NONE,
	CHATTER_BEGINS, /* the first press that counts as a jam */
	CHATTER_GOES_ON,
};

/* For each command that has a `press_id`. */
enum chatter_verdict chatter_press(struct chatter *chatter, const struct command *command,
				   const char *source, uint64_t now_ns);

/* A held control's rest begins when it is let go. */
void chatter_release(struct chatter *chatter, uint32_t control, uint64_t now_ns);

bool chatter_is_jammed(const struct pressed_control *pressed, uint64_t now_ns);
