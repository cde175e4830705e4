/*
 * A script of the ray caster's input pins, clock by clock. docs/beam.md has the format.
 *
 *   420000 1 04 10         clocks, rst_n, ui_in and uio_in
 *   = 2412ce6b 25d1b24d    the checksum since the last `=`, as designed and as fabricated
 */
#pragma once

#include "base/problem.h"
#include "chips/raybox/raybox.h"

enum {
	PIN_SCRIPT_MIB_MAX = 32
};

#define PIN_SCRIPT_CLOCKS_MAX UINT64_C(100000000000)

struct pin_hold {
	uint64_t clocks;
	struct raybox_inputs inputs;
};

/* Both are indexed by variant. */
struct pin_check {
	bool given[2];
	uint32_t expected[2];
};

struct pin_step {
	int line;
	bool is_check;
	union {
		struct pin_hold hold;
		struct pin_check check;
	};
};

struct pin_script {
	uint64_t clocks; /* in all */
	size_t count, room;
	struct pin_step *steps;
};

/* Reads standard input for "-". Returns 0, or a negative errno with the line in `problem`. */
int pin_script_load(const char *path, struct pin_script **result, struct problem *problem);

void pin_script_destroy(struct pin_script *script);
