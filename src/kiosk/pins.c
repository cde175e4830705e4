#include "kiosk/pins.h"

void pins_press(struct pins *pins, enum command_pin pin, const struct raybox *chip)
{
	struct raybox_registers next = raybox_next_registers(chip);

	if (1U << pin & PINS_DEMO && !((pins_on(pins) | pins->pressed) & PINS_DEMO))
		pins->view_first = !raybox_pov_equal(&next.pov, &chip->registers.pov);
	/* A reset takes effect at once, so that it can't wipe out the writes that follow it. */
	if (pin != PIN_RESET)
		pins->pressed |= 1U << pin;
}

void pins_view_replaced(struct pins *pins)
{
	pins->pressed &= ~(unsigned)PINS_DEMO;
}

static struct raybox_inputs inputs_of(const struct pins *pins, unsigned on)
{
	static const uint8_t ui_in[PINS] = {
		[PIN_DEBUG] = RAYBOX_UI_DEBUG,
		[PIN_INC_PX] = RAYBOX_UI_INC_PX,
		[PIN_INC_PY] = RAYBOX_UI_INC_PY,
		[PIN_REG] = RAYBOX_UI_REG,
	};
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

	if (pins->view_first)
		on &= ~(unsigned)PINS_DEMO;
	for (int pin = 0; pin < PINS; pin++)
		inputs.ui_in |= on >> pin & 1 ? ui_in[pin] : 0;
	inputs.rst_n = !(on >> PIN_RESET & 1);
	return inputs;
}

struct raybox_inputs pins_steady_inputs(const struct pins *pins)
{
	return inputs_of(pins, pins_on(pins));
}

struct raybox_inputs pins_next_inputs(const struct pins *pins)
{
	return inputs_of(pins, pins_on(pins) | pins->pressed);
}

bool pins_frame_ran(struct pins *pins, bool latched)
{
	bool steady = !pins->view_first && !(pins->pressed & ~pins_on(pins));

	/* A demo pin's press counts at a latch clock, and at one that was not kept for a view. */
	pins->pressed &= latched && !pins->view_first ? 0 : (unsigned)PINS_DEMO;
	pins->view_first &= !latched;
	return steady;
}
