/*
 * Chip time against display time. Within 1% of the chip's rate, one vblank is one chip frame;
 * otherwise the chip keeps its own rate. It reads no clock, so tests can run it for months.
 *
 * A frame is drawn as late as is safe, so that the newest input shows. The kernel stamps the end of
 * a vblank, but a card such as the Pi's takes a new buffer at its start. So at 640x480@60, frames
 * that have lately taken up to 3 ms are begun 6.9 ms before the stamp:
 *
 *     | cost 3 ms | margin 2.5 ms | blanking 1.4 ms |
 *     draw        commit          deadline          stamp
 */
#pragma once

#include "display/display.h"

/* Start it with pacer_start(), and keep `refresh` and `chip_frame_ns` up to date. */
struct pacer {
	struct display_refresh refresh;
	uint64_t chip_frame_ns;
	uint64_t served_ns; /* the vblank that the latest frames were for */
	uint64_t owed_ns;   /* chip time short of a whole frame */
	uint64_t ready_ns;  /* no frame is due before this */
	bool started_late;  /* the latest frame had to wait for that */

	uint64_t cost_ns;        /* the longest that a recent frame took, from due to handed over */
	uint64_t window_cost_ns; /* the same, among the last `window_frames` */
	unsigned window_frames;
	uint64_t penalty_ns; /* added to the margin after missed vblanks */
};

/* The first frame is due at once. */
void pacer_start(struct pacer *pacer, uint64_t now_ns);

/* The latest vblank at or before a time. A display without vblanks gets evenly spaced ones. */
uint64_t pacer_vblank_by(const struct pacer *pacer, uint64_t when_ns);

/* The one after `vblank_ns`, which need only be near a vblank. */
uint64_t pacer_vblank_after(const struct pacer *pacer, uint64_t vblank_ns);

/* When to draw next. */
uint64_t pacer_next_draw(const struct pacer *pacer);

/* Returns how many chip frames have become due, and counts them as run. */
uint64_t pacer_take_frames(struct pacer *pacer, uint64_t now_ns);

/* The same on waking from a still picture, but the coming vblank is still to be drawn for. */
uint64_t pacer_catch_up(struct pacer *pacer, uint64_t now_ns);

/* Leaves a quarter of the time that this frame took for other work, however slow frames are. */
void pacer_rest_after(struct pacer *pacer, uint64_t from_ns, uint64_t until_ns);

/* The frame for the latest vblank was handed over at this time. */
void pacer_drew(struct pacer *pacer, uint64_t now_ns);

/* A frame meant for one vblank was shown at another. */
void pacer_shown(struct pacer *pacer, uint64_t meant_ns, uint64_t shown_ns);
