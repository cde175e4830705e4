/*
 * One sweep of the beam down the screen, still in the capture's own time: the lines from the end
 * of one vsync pulse to the end of the next, and the changes of colour in them.
 *
 * A line starts with its hsync pulse, so that its picture lies whole inside it.
 */
#pragma once

#include "beamctl/capture/survey.h"

enum {
	SWEEP_LINES_MAX = 1200,
	SWEEP_EDGES_MAX = 1 << 21, /* six wires that change at every pixel, each at its own time */
};

struct line {
	double start; /* in ticks after the sweep's origin, like all times here */
	double pulse; /* its length; 0 if it was missing */
	bool has_stray_pulse;

	/* From the pixel clock. */
	double origin; /* where its first clock starts, without the error of sampling */
	double pixel;  /* how long one lasts */
	double clocks; /* how many pixels the line lasts */
	int first_edge;
};

/* A vsync pulse, in lines. */
struct vsync {
	bool seen;
	int line;   /* that it starts in, or just before */
	int length; /* 0 if the capture lacks one of its ends */
};

struct sweep {
	int64_t origin;
	bool is_first; /* line 0 was under way when the capture began, at time 0 */
	bool is_last;  /* the last line was under way when it ended */
	double end;
	struct vsync before, after;
	int line_count, edge_count;
	struct line lines[SWEEP_LINES_MAX + 1];
	/* Edge 0 is only the colour at the start. */
	double edge_times[SWEEP_EDGES_MAX];
	uint8_t colours[SWEEP_EDGES_MAX];
};

/* The sync separator. It starts as all zero but for the first three. */
struct separator {
	struct syncs syncs;
	void (*take_sweep)(void *user, struct sweep *sweep);
	void *user;

	struct sweep sweep;
	bool started;
	unsigned levels;
	int64_t hsync_start, hsync_end, vsync_start, vsync_end;
	enum {
		VSYNC_IDLE,
		VSYNC_IN_PULSE,
		VSYNC_ENDED
	} vsync;
	bool began_in_vsync;
};

/* Takes the levels of the VIDEO_WIRES. Returns 0 or a negative errno. */
int separator_take(struct separator *separator, int64_t time, unsigned levels,
		   struct problem *problem);

/* Ends the last sweep. */
void separator_end(struct separator *separator, int64_t time);
