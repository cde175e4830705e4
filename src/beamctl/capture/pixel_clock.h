/* Recovers the pixel clock from the syncs, and reads a line's pixels by it. */
#pragma once

#include <math.h>

#include "beamctl/capture/sweep.h"

enum {
	LINE_CLOCKS_MAX = 928, /* a multiple of 8 */
	TIMED_LINES_MIN = 7,
};

struct pixel_clock {
	int line_clocks;
	double tolerance;          /* in pixels: by how much a length may be mismeasured */
	int blur;                  /* how many pixels a single edge may be out */
	double skew[COLOUR_WIRES]; /* how many pixels each wire changes after hsync would */
	double mean_skew;
	bool is_sampled; /* by an analyser, so its edges are a real wire's */
	bool is_calibrated;
};

/* How cleanly the changes of colour fell between the pixels. */
struct edge_tally {
	long changes; /* from one pixel to the next */
	long edges;
	long off_grid; /* further from a boundary than rounding in a simulator explains */
	long doubtful; /* so near a pixel's middle that either side may be right */
};

/* Near enough, for a ratio of two measured times. */
static inline bool is_whole_number(double ratio)
{
	return fabs(ratio - round(ratio)) < 0.002 * ratio;
}

void pixel_clock_init(struct pixel_clock *clock, const struct syncs *syncs);

/* Fills in the rest of each line. The sweep needs TIMED_LINES_MIN. */
void pixel_clock_time_lines(struct pixel_clock *clock, const struct syncs *syncs,
			    struct sweep *sweep);

/* Measures the skews on timed lines, and the first time also how many clocks a line has. */
void pixel_clock_calibrate(struct pixel_clock *clock, const struct syncs *syncs,
			   struct sweep *sweep);

/* From the line's first change of colour to its last, in clocks after its start. */
struct span pixel_clock_changes(const struct pixel_clock *clock, const struct sweep *sweep,
				int line);

/* The colour at each clock of the line. */
void pixel_clock_read(const struct pixel_clock *clock, const struct sweep *sweep, int line,
		      uint8_t colours[LINE_CLOCKS_MAX], struct edge_tally *tally);
