#include "pin_bus.h"

enum {
	CLOCKS_A_LEVEL = 12 /* half a bit at 1 MHz */
};

void pin_bus_power_up(struct pin_bus *bus)
{
	raybox_power_up(&bus->chip, RAYBOX_SILICON);
	pin_bus_set(bus, RAYBOX_INPUTS_IDLE);
}

void pin_bus_set(struct pin_bus *bus, struct raybox_inputs inputs)
{
	bus->inputs = inputs;
	raybox_run(&bus->chip, inputs, CLOCKS_A_LEVEL);
}

static void set_port_pin(struct pin_bus *bus, enum raybox_port port, int pin, bool level)
{
	struct raybox_inputs inputs = bus->inputs;
	uint8_t *pins = port == RAYBOX_PORT_POV ? &inputs.ui_in : &inputs.uio_in;
	int mask = port == RAYBOX_PORT_POV ? pin : pin * RAYBOX_UIO_SCLK;

	*pins = (uint8_t)(level ? *pins | mask : *pins & ~mask);
	pin_bus_set(bus, inputs);
}

void pin_bus_select(struct pin_bus *bus, enum raybox_port port, bool selected)
{
	set_port_pin(bus, port, RAYBOX_SPI_SS_N, !selected);
}

void pin_bus_shift(struct pin_bus *bus, enum raybox_port port, const uint8_t *bytes, size_t bits)
{
	for (size_t i = 0; i < bits; i++) {
		set_port_pin(bus, port, RAYBOX_SPI_MOSI, bytes[i / 8] >> (7 - i % 8) & 1);
		set_port_pin(bus, port, RAYBOX_SPI_SCLK, true);
		set_port_pin(bus, port, RAYBOX_SPI_SCLK, false);
	}
}

void pin_bus_settle(struct pin_bus *bus)
{
	int into_frame = bus->chip.y * RAYBOX_LINE_CLOCKS + bus->chip.x;

	raybox_run(&bus->chip, bus->inputs, 2 * RAYBOX_FRAME_CLOCKS - into_frame);
}
