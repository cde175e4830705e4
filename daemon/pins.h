/* The chip's input pins, as visitors and scripts hold them between frames. All zero is idle. */
#pragma once

#include "chips/raybox.h"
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

static inline unsigned pins_held(const struct pins *pins)
{
	return pins->held[ORIGIN_VISITOR] | pins->held[ORIGIN_SCRIPT] | pins->left_on;
}

/* Returns whether the command was to switch the pin on. */
static inline bool pins_set(struct pins *pins, enum command_origin origin,
			    struct pin_command command)
{
	unsigned pin = 1U << command.pin;
	bool on = command.toggle ? !(pins_held(pins) & pin) : command.on;

	if (on) {
		*(command.toggle && origin == ORIGIN_VISITOR ? &pins->left_on
							     : &pins->held[origin]) |= pin;
		pins->pressed |= pin;
	} else {
		pins->held[command.toggle ? ORIGIN_SCRIPT : origin] &= ~pin;
		pins->left_on &= ~pin;
	}
	return on;
}

/* Keeps only what a visitor's hand holds. */
static inline void pins_let_go(struct pins *pins)
{
	pins->held[ORIGIN_SCRIPT] = pins->left_on = 0;
}

/* The set that is on for the next frame. */
static inline unsigned pins_take(struct pins *pins)
{
	unsigned on = pins_held(pins) | pins->pressed;

	pins->pressed = 0;
	return on;
}

static inline struct raybox_inputs pins_to_inputs(unsigned on)
{
	static const uint8_t ui_in[PINS] = {
		[PIN_DEBUG] = RAYBOX_UI_DEBUG,
		[PIN_INC_PX] = RAYBOX_UI_INC_PX,
		[PIN_INC_PY] = RAYBOX_UI_INC_PY,
		[PIN_REG] = RAYBOX_UI_REG,
	};
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

	for (int pin = 0; pin < PINS; pin++)
		inputs.ui_in |= on >> pin & 1 ? ui_in[pin] : 0;
	inputs.rst_n = !(on >> PIN_RESET & 1);
	return inputs;
}
