/* What the beam view is asked to do. */
#pragma once

#include <stdint.h>

#include "base/problem.h"

enum {
	BEAM_STEP_MAX = 1000000,
	BEAM_SPEED_MAX = 31500000, /* clocks a second; no chip is run faster than its own clock */
};

enum beam_action {
	BEAM_ON,
	BEAM_OFF,
	BEAM_TOGGLE,
	BEAM_PAUSE, /* this and all below also switch the view on */
	BEAM_RUN,
	BEAM_TOGGLE_PAUSE,
	BEAM_STEP_CLOCKS, /* by `amount`, and pause */
	BEAM_STEP_LINES,
	BEAM_STEP_FRAMES,
	BEAM_SPEED, /* `amount` clocks a second; 0 is the chip's own rate */
	BEAM_FASTER,
	BEAM_SLOWER,
};

struct beam_command {
	enum beam_action action;
	uint32_t amount;
};

/*
 * Parses the words after `beam`. Returns 0 or -EINVAL.
 *
 *   on | off | toggle | pause | run | toggle-pause | faster | slower
 *   step [clock|line|frame] [COUNT]
 *   speed CLOCKS_A_SECOND|full
 */
int beam_command_parse(int argc, char **argv, struct beam_command *command,
		       struct problem *problem);
