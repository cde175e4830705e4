/* What the beam view is asked to do. */
#pragma once

#include <stdint.h>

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
