/*
 * A first look at a capture: its syncs, its mode, and the pins that names did not give. A pipe can
 * be read only once, so the changes that it looked at are kept in a temporary file to be read
 * again.
 */
#pragma once

#include <stdio.h>

#include "beamctl/capture/wiring.h"

struct mode {
	const char *name;
	struct vga_timing timing;
};

struct syncs {
	const struct mode *mode;       /* the nearest standard one */
	bool hsync_level, vsync_level; /* in the pulse */
	double line_ticks, pulse_ticks;
	double sample_ticks; /* as the file says, or else the step that its times keep to */
};

struct survey {
	struct syncs syncs;
	struct reader *reader;
	FILE *kept;
};

/*
 * Completes `wiring`. Returns 0, -ENOENT if it can't tell which signals are the pins, or another
 * negative errno. Even on failure, finish it.
 */
int survey_take(struct survey *survey, struct reader *reader, struct wiring *wiring,
		struct problem *problem);
void survey_finish(struct survey *survey);

/* As reader_read(), from the capture's start. */
int survey_read(struct survey *survey, struct change *changes, int room, struct problem *problem);
