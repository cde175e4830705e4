/* What a visitor asks of the game. Left and right are those of the view. */
#pragma once

#include <stdbool.h>

#include "base/problem.h"

enum play_action {
	/* These last until changed. `amount` is how hard each is held, from 0 to 1. */
	PLAY_FORWARD,
	PLAY_BACK,
	PLAY_LEFT,
	PLAY_RIGHT,
	PLAY_TURN_LEFT,
	PLAY_TURN_RIGHT,
	PLAY_ZOOM_IN,
	PLAY_ZOOM_OUT,
	PLAY_RUN,
	PLAY_CRAWL,
	PLAY_MAP,
	PLAY_NOCLIP,
	/* These happen once. */
	PLAY_LOOK, /* `amount` degrees to the right */
	PLAY_ZOOM, /* this and the next three change by `amount` steps */
	PLAY_SKY,
	PLAY_FLOOR,
	PLAY_LEAK,
	PLAY_FIRE,
	PLAY_STOP, /* lets go of every movement */
	PLAY_ACTIONS,
};

enum {
	PLAY_MOVEMENTS = PLAY_ZOOM_OUT + 1,
	PLAY_LEVELS = PLAY_NOCLIP + 1,
};

extern const char *const play_action_names[PLAY_ACTIONS];

struct play_command {
	enum play_action action;
	bool toggle; /* a level goes off if it is on, and to `amount` if not */
	double amount;
};

/* Parses the words after `play`. Returns 0 or -EINVAL. */
int play_command_parse(int argc, char **argv, struct play_command *command,
		       struct problem *problem);

/* The action with this name, in any letter case, or -1. */
int play_action_find(const char *name);
