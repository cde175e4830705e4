/* Absent hardware is a state: said once in the log, and always in `status`. */
#pragma once

#include <jansson.h>

#include "base/util.h"

enum presence {
	PRESENCE_OFF,     /* not configured */
	PRESENCE_ABSENT,  /* looked for and not there */
	PRESENCE_BLOCKED, /* there, but busy, forbidden or faulty */
	PRESENCE_UNKNOWN, /* in use, with no way to tell whether anything listens */
	PRESENCE_PRESENT,
};

/* Starts as {.name = "..."}, which is off. */
struct device_state {
	const char *name;
	enum presence presence;
	char detail[300];
};

/* Logs and posts a new state. The detail says what was found, or the cause and the next step. */
PRINTF_LIKE(3)
void device_state_set(struct device_state *state, enum presence presence, const char *format, ...);

/*
 * Adds {"state": ..., "detail": ...} to `devices` under the state's name. Returns that object,
 * which `devices` owns, for the caller to add its counters to.
 */
json_t *device_state_report(const struct device_state *state, json_t *devices);

/*
 * Posts the event for each device that was in use in one report, and is off or gone in a later one.
 * A device that a reload switches off is freed, so it can't say so itself.
 */
void device_state_post_switched_off(json_t *before, json_t *after);
