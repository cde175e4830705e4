/* A maze as someone types it. docs/worlds.md has the rules. */
#pragma once

#include <stdio.h>

#include "art/world.h"

enum {
	PLAN_MIB_MAX = 1,
};

/*
 * Gives a new world its map and its start, and says what it changed on `notes`. Returns 0 or a
 * negative errno.
 */
int plan_read(const char *path, struct world *world, FILE *notes, struct problem *problem);
