/* A VGA monitor: it finds the picture in each sweep, and holds the timing to the standard. */
#pragma once

#include "beamctl/capture/pixel_clock.h"
#include "video/picture.h"

enum {
	NOT_MEASURED = -1
};

/* In clocks or in lines. */
struct porches {
	int front, sync, back, total;
};

/* The first line that is not as the standard has it. */
struct departure {
	long frame; /* from 1; 0 is what comes before the first whole one */
	int line;   /* from the top of the picture; 480 and more are in the blanking below it */
	int64_t time;
	char what[100]; /* empty if there is none */
};

struct frame {
	int64_t start; /* the time of its first pixel */
	double line_ticks;
	bool follows_vsync;
	struct canvas canvas;
};

/* It is large, so allocate it. It starts as all zero but for the first three. */
struct monitor {
	void (*take_frame)(void *user, struct frame *frame);
	void *user;
	long frames_to_read; /* of later ones, only the timing is checked */

	struct separator separator;
	struct pixel_clock clock;
	int left, top; /* of the picture, after the starts of the sync pulses */
	long frames, lines;
	struct porches horizontal, vertical;
	double line_ticks;              /* the mean */
	struct edge_tally tally;        /* of all the frames that were read */
	long most_changes;              /* of colour, in one of them */
	bool fills_width, fills_height; /* the lit pixels have shown where the picture is */
	unsigned ever[2];               /* the colour wires that have been low, and high */
	struct departure departure;
	struct span best_part; /* the longest run of one picture's lines that was captured */
	struct frame frame;    /* the latest that was read */
};

/* The picture is looked for `early` clocks before the standard's place. */
void monitor_init(struct monitor *monitor, const struct syncs *syncs, int early);

/* Both return 0 or a negative errno. */
int monitor_take(struct monitor *monitor, int64_t time, unsigned levels, struct problem *problem);
int monitor_end(struct monitor *monitor, int64_t time, struct problem *problem);

struct porches porches_of(const struct vga_axis *axis);
