/* Each chip's pins by name, for the beam view and for waveform files. */
#pragma once

#include "chips/nyancat/nyancat.h"
#include "chips/raybox/raybox.h"

/*
 * The pins of one clock are one word: the chip's two output bytes in the order in which it records
 * them, and its inputs from bit 16 on.
 */
struct pin {
	const char *name;
	uint32_t mask;
};

enum {
	PINOUT_COLOUR_PINS = 6,
	PINOUT_PINS_MAX = 21,
};

struct pinout {
	const char *chip;
	const struct vga_timing *timing;
	int first_x, first_y; /* where the picture starts, by the chip's own counters */
	int output_count, pin_count;
	struct pin pins[PINOUT_PINS_MAX]; /* colour from red1 to blue0, other outputs, inputs */
};

extern const struct pinout raybox_pinout, nyancat_pinout;

static inline uint16_t pins_of_raybox(struct raybox_outputs outputs)
{
	return (uint16_t)(outputs.uo_out | outputs.uio_out << 8);
}

static inline uint32_t pins_of_raybox_inputs(struct raybox_inputs inputs)
{
	return (uint32_t)(inputs.ui_in & 0x7f) << 16 | (uint32_t)inputs.rst_n << 23 |
	       (uint32_t)inputs.uio_in << 24;
}

static inline uint16_t pins_of_nyancat(struct nyancat_outputs outputs)
{
	return (uint16_t)(outputs.rrggbb | outputs.levels << 8);
}
