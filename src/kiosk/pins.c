#include "kiosk/pins.h"

static struct raybox_inputs inputs_of(unsigned on)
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

/* A chip that has just been reset is a whole frame short of its first latch clock. */
static void run_past_latch(struct raybox *chip, unsigned on)
{
	if (chip->y == 0)
		raybox_run_frame(chip, inputs_of(on), NULL);
	raybox_run_frame(chip, inputs_of(on), NULL);
}

static bool has_written_view(const struct raybox *chip)
{
	struct raybox_registers next = raybox_next_registers(chip);

	return !raybox_pov_equal(&next.pov, &chip->registers.pov);
}

void pins_latch_view(struct raybox *chip)
{
	if (has_written_view(chip))
		run_past_latch(chip, 0);
}

void pins_change(struct pins *pins, unsigned set, unsigned held, struct raybox *chip)
{
	unsigned before = pins_on(pins), after = set | held;
	unsigned pulses = pins->pressed & ~after & PINS_DEMO;

	if (after & PINS_DEMO && !(before & PINS_DEMO))
		pins_latch_view(chip);
	/* A view that was written during the pulse came later, and overrides it. */
	if (pulses && !has_written_view(chip))
		run_past_latch(chip, pulses);
	pins->set = set;
	pins->held = held;
	/* A reset takes effect at once, so that it can't wipe out the writes that follow it. */
	pins->pressed = (pins->pressed | (after & ~before)) & ~(pulses | 1U << PIN_RESET);
}

struct raybox_inputs pins_steady_inputs(const struct pins *pins)
{
	return inputs_of(pins_on(pins));
}

struct raybox_inputs pins_next_inputs(const struct pins *pins)
{
	return inputs_of(pins_on(pins) | pins->pressed);
}

bool pins_frame_ran(struct pins *pins, bool latched)
{
	bool steady = !(pins->pressed & ~pins_on(pins));

	/* The chip sees a demo pin only at a latch clock. */
	pins->pressed &= latched ? 0 : (unsigned)PINS_DEMO;
	return steady;
}
