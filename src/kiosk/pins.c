#include "kiosk/pins.h"

unsigned pins_held(const struct pins *pins)
{
	return pins->held[ORIGIN_VISITOR] | pins->held[ORIGIN_SCRIPT] | pins->left_on;
}

bool pins_set(struct pins *pins, enum command_origin origin, struct pin_command command)
{
	unsigned pin = 1U << command.pin;

	if (command.toggle ? pins_held(pins) & pin : !command.on) {
		/* A toggle undoes a script's hold, but not that of a hand, which is still there. */
		pins->held[command.toggle ? ORIGIN_SCRIPT : origin] &= ~pin;
		pins->left_on &= ~pin;
		return false;
	}
	if (command.toggle && origin == ORIGIN_VISITOR)
		pins->left_on |= pin;
	else
		pins->held[origin] |= pin;
	pins->pressed |= pin;
	return true;
}

void pins_let_go(struct pins *pins)
{
	pins->held[ORIGIN_SCRIPT] = pins->left_on = 0;
}

unsigned pins_take(struct pins *pins)
{
	unsigned on = pins_held(pins) | pins->pressed;

	pins->pressed = 0;
	return on;
}

struct raybox_inputs pins_to_inputs(unsigned on)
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

json_t *pins_report(const struct pins *pins)
{
	json_t *report = json_object();

	for (int pin = 0; pin < PINS; pin++)
		json_object_set_new(report, command_pin_names[pin],
				    json_boolean(pins_held(pins) >> pin & 1));
	return report;
}
