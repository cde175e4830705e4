/* The chip's input pins, as visitors and scripts hold them between frames. All zero is idle. */
#pragma once

#include <jansson.h>

#include "chips/raybox/raybox.h"
#include "control/command.h"

/* Each is a set of 1 << enum command_pin. */
struct pins {
	unsigned held[ORIGIN_SCRIPT + 1];
	unsigned left_on; /* by a visitor's toggle, which no hand holds */
	unsigned pressed; /* since the last frame, so that a short press still counts once */
};

enum {
	PINS_DRIFT = 1 << PIN_INC_PX | 1 << PIN_INC_PY,
	PINS_THAT_MOVE_THE_VIEW = PINS_DRIFT | 1 << PIN_RESET,
};

unsigned pins_held(const struct pins *pins);

/* Returns whether the command was to switch the pin on. */
bool pins_set(struct pins *pins, enum command_origin origin, struct pin_command command);

/* Keeps only what a visitor's hand holds. */
void pins_let_go(struct pins *pins);

/* The set that is on for the next frame. */
unsigned pins_take(struct pins *pins);

struct raybox_inputs pins_to_inputs(unsigned on);

/* Returns a new object for `status`. */
json_t *pins_report(const struct pins *pins);
