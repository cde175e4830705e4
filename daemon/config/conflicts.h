/* Checks the keys against each other, once all are read. */
#pragma once

#include <jansson.h>

#include "config/mistakes.h"

/*
 * `places` maps each SECTION.KEY that was set to where. A button left at its default gives up a
 * line that another key asks for. Returns as mistakes_add() does.
 */
int config_settle_conflicts(struct mistakes *mistakes, const json_t *places,
			    struct problem *problem);
