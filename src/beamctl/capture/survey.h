/* A first look at a capture: its syncs, its mode, and the pins that names did not give. */
#pragma once

#include "beamctl/capture/sample_period.h"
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

/* How one channel has behaved. The arrays go by level, and hold how long it was held. */
struct activity {
	int edges;
	int64_t first_edge, last_edge, last_hold, longest[2];

	/* Its cycles, each from a rise to the next, with spikes left out. */
	bool level;
	int64_t since, latest[2], previous[2];
	int cycles, steady;   /* in all, and those like the one before */
	int run, longest_run; /* of steady ones */
	int64_t typical[2];   /* a cycle of the longest run */
};

/* Starts as all zero but for the first two, which it borrows. */
struct survey {
	const struct reader *reader;
	struct wiring *wiring;
	struct activity channels[CHANNELS_MAX];
	struct change last;
	long changes;
	struct gaps gaps;
};

/* Returns whether it has seen enough. */
bool survey_add(struct survey *survey, struct change change);

/*
 * Completes the wiring. Returns 0, -ENOENT if it can't tell which signals are the pins, or another
 * negative errno.
 */
int survey_conclude(const struct survey *survey, struct syncs *syncs);
