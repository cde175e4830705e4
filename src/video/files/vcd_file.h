/*
 * A chip's pins as a value change dump (IEEE 1364), a wire for each, timed to the nanosecond. Each
 * clock begins with the rising edge that ends the one before it, so every pin is steady when clk
 * falls. The file appears whole or not at all.
 */
#pragma once

#include "base/problem.h"
#include "chips/chip.h"

enum {
	VCD_FRAMES_MAX = 600,
	VCD_CLOCKS_MAX = 260000000, /* that many frames of any chip */
};

struct vcd_file;

struct vcd_options {
	bool no_clock;  /* clk itself makes nine tenths of a file */
	bool internals; /* the chip's buses too, in a scope of their own */
};

/*
 * `state` is the chip's before the first clock, which the buses are read from a copy of. On
 * success, end with vcd_file_destroy(). All return 0 or a negative errno.
 */
int vcd_file_open(const char *path, const struct chip *chip, const void *state,
		  struct vcd_options options, struct vcd_file **result, struct problem *problem);

/* Adds clocks as the chip records them. */
int vcd_file_add(struct vcd_file *vcd, uint32_t inputs, const uint16_t *outputs, size_t count,
		 struct problem *problem);

/* Call it once. Without it, nothing is left behind. */
int vcd_file_commit(struct vcd_file *vcd, struct problem *problem);

void vcd_file_destroy(struct vcd_file *vcd);
