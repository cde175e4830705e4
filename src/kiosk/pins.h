/* The chip's input pins, between two frames. All zero is idle. */
#pragma once

#include "chips/raybox/raybox.h"
#include "control/command.h"

/* Each is a set of 1 << enum command_pin. */
struct pins {
	unsigned set;     /* by commands, until changed */
	unsigned held;    /* by visitors' controls */
	unsigned pressed; /* since the last frame, so that a short press still counts once */
	bool view_first;  /* a view was written before a demo pin went on, and must be latched first
			   */
};

enum {
	/* While one of these is high at the latch clock, the chip drifts and drops a written view.
	 */
	PINS_DEMO = 1 << PIN_INC_PX | 1 << PIN_INC_PY,
};

static inline unsigned pins_on(const struct pins *pins)
{
	return pins->set | pins->held;
}

/* Call just before a pin goes on. */
void pins_press(struct pins *pins, enum command_pin pin, const struct raybox *chip);

/* A view has been written or reset, which overrides the presses that came before it. */
void pins_view_replaced(struct pins *pins);

/* For a frame that nobody will see, and for the one that shows. */
struct raybox_inputs pins_steady_inputs(const struct pins *pins);
struct raybox_inputs pins_next_inputs(const struct pins *pins);

/* That frame has run. Returns whether it had the pins just as they now stay. */
bool pins_frame_ran(struct pins *pins, bool latched);
