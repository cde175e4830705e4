/*
 * One capture file, read from start to end. The survey looks at its first changes, and the monitor
 * then gets them all. A pipe can be read only once, so the first ones wait in a temporary file.
 */
#pragma once

#include <stdio.h>

#include "beamctl/capture/view.h"

/* It is large, so allocate it. It starts as all zero, but for what the caller gives the monitor. */
struct capture {
	/* The caller's. Each may be NULL. */
	const char *pins;
	const struct chip *chip;      /* if none is expected, it becomes the one with this mode */
	struct view_tracker *tracker; /* is given the inputs */

	struct reader reader;
	struct wiring wiring;
	struct survey survey;
	struct monitor monitor;
	FILE *first_changes;
	const char *assumed_order; /* of the colour bits; NULL if it is known */
};

/*
 * Returns 0, -ENOENT if the user has to name the pins, or another negative errno. Even on failure,
 * finish it.
 */
int capture_read(struct capture *capture, const char *path, struct problem *problem);
void capture_finish(struct capture *capture);
