/*
 * A script of the ray caster's input pins, clock by clock. docs/render.md has the format.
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

struct pin_check {
	int line;
	size_t holds_before;
	/* Both are indexed by variant. */
	bool given[2];
	uint32_t expected[2];
};

struct pin_script {
	uint64_t clocks; /* in all */
	size_t hold_count, hold_room, check_count, check_room;
	struct raybox_hold *holds; /* a line may take several, or none */
	struct pin_check *checks;
};

/* Reads standard input for "-". Returns 0, or a negative errno with the line in `problem`. */
int pin_script_load(const char *path, struct pin_script **result, struct problem *problem);

void pin_script_destroy(struct pin_script *script);
