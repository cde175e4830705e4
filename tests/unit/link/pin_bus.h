/* Drives our model of the fabricated chip through its pins alone, as wires would. */
#pragma once

#include "chips/raybox/raybox.h"

struct pin_bus {
	struct raybox chip;
	struct raybox_inputs inputs;
};

void pin_bus_power_up(struct pin_bus *bus);
void pin_bus_set(struct pin_bus *bus, struct raybox_inputs inputs);
void pin_bus_select(struct pin_bus *bus, enum raybox_port port, bool selected);

/* SPI mode 0, MSB first. It leaves the select alone. */
void pin_bus_shift(struct pin_bus *bus, enum raybox_port port, const uint8_t *bytes, size_t bits);

/* Runs until all that was written has been latched, and a frame is about to start. */
void pin_bus_settle(struct pin_bus *bus);
