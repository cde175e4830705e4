/* Checks the keys against each other, once all are read. */
#pragma once

#include <jansson.h>

#include "config.h"

/*
 * `places` maps each SECTION.KEY that was set to where. A button left at its default gives up a
 * line that another key asks for. Returns 0, or -EINVAL with the places and the fix.
 */
int config_settle_conflicts(struct config *config, const json_t *places, struct problem *problem);
