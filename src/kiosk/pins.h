/* The chip's input pins, between two frames. All zero is idle. */
#pragma once

#include "chips/raybox/raybox.h"
#include "control/command.h"

/* Each is a set of 1 << enum command_pin. */
struct pins {
	unsigned set;     /* by commands, until changed */
	unsigned held;    /* by visitors' controls */
	unsigned pressed; /* and not yet seen by the chip, so that a short press still counts */
};

/* While one of these is high at the latch clock, the chip drifts and drops a written view. */
enum {
	PINS_DEMO = 1 << PIN_INC_PX | 1 << PIN_INC_PY,
};

static inline unsigned pins_on(const struct pins *pins)
{
	return pins->set | pins->held;
}

/*
 * A demo pin must not cost a view that was written before its press or after its release. So if
 * both come within one frame, the chip is given a frame that nobody sees for whichever came first.
 */
void pins_change(struct pins *pins, unsigned set, unsigned held, struct raybox *chip);

/* Has the chip take a written view at once, so that no demo pin can make it drop that. */
void pins_latch_view(struct raybox *chip);

/* For a frame that nobody will see, and for the one that shows. */
struct raybox_inputs pins_steady_inputs(const struct pins *pins);
struct raybox_inputs pins_next_inputs(const struct pins *pins);

/* That frame has run. Returns whether it had the pins just as they now stay. */
bool pins_frame_ran(struct pins *pins, bool latched);
