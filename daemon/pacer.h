/*
 * Chip time against display time. Within 1% of the chip's rate, one vblank is one chip frame;
 * otherwise the chip keeps its own rate. It reads no clock, so tests can run it for months.
 */
#pragma once

#include "display/display.h"

/* Start it with pacer_start(), and keep `refresh` and `chip_frame_ns` up to date. */
struct pacer {
	struct display_refresh refresh;
	uint64_t chip_frame_ns;
	uint64_t served_ns; /* the vblank that the latest frames were for */
	uint64_t owed_ns;   /* chip time short of a whole frame */
	uint64_t cost_ns;   /* what most frames take, from being due to being handed over */
	uint64_t ready_ns;  /* no frame is due before this */
	bool was_hurried;   /* that made the latest frame start late */
};

/* The first frame is due at once. */
void pacer_start(struct pacer *pacer, uint64_t now_ns);

/* The latest vblank at or before a time. A display without vblanks gets an even beat. */
uint64_t pacer_vblank_by(const struct pacer *pacer, uint64_t when_ns);

/* The one after `vblank_ns`, which need only be near a vblank. */
uint64_t pacer_vblank_after(const struct pacer *pacer, uint64_t vblank_ns);

/* When to draw next: as late before the vblank as is safe, so that the newest input shows. */
uint64_t pacer_next_draw(const struct pacer *pacer);

/* Returns how many chip frames have become due, and counts them as run. */
uint64_t pacer_take_frames(struct pacer *pacer, uint64_t now_ns);

/*
 * The same on waking from a still picture. The coming vblank is
 * left to be drawn for, however near.
 */
uint64_t pacer_catch_up(struct pacer *pacer, uint64_t now_ns);

/* A frame took this stretch of time. However slow frames are, some is left for everything else. */
void pacer_rest_after(struct pacer *pacer, uint64_t from_ns, uint64_t until_ns);

/* The frame for the latest vblank was handed over at this time. */
void pacer_drew(struct pacer *pacer, uint64_t now_ns);

/* A frame meant for one vblank was shown at another. */
void pacer_shown(struct pacer *pacer, uint64_t meant_ns, uint64_t shown_ns);
