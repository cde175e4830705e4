/* What the beam view is asked to do. */
#pragma once

#include <stdint.h>

#include "base/problem.h"
#include "chips/vga.h"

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
	BEAM_STEP_CLOCKS, /* by `amount`, which is negative to go back, and pause */
	BEAM_STEP_LINES,
	BEAM_STEP_FRAMES,
	BEAM_GOTO,  /* to `place` in the frame that it is in, and pause */
	BEAM_SPEED, /* `amount` clocks a second; 0 is the chip's own rate */
	BEAM_FASTER,
	BEAM_SLOWER,
};

struct beam_command {
	enum beam_action action;
	int32_t amount;
	struct point place; /* by the chip's own counters; only beam_check() knows their range */
};

/*
 * Parses the words after `beam`. Returns 0 or -EINVAL.
 *
 *   on | off | toggle | pause | run | toggle-pause | faster | slower
 *   step [clock|line|frame] [[-]COUNT]
 *   goto CLOCK,LINE
 *   speed CLOCKS_A_SECOND|full
 */
int beam_command_parse(int argc, char **argv, struct beam_command *command,
		       struct problem *problem);

/* Reads "CLOCK,LINE", with any spaces around either. */
bool beam_place_parse(const char *text, struct point *place);
