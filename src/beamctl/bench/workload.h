/* The work of one frame, from SPI words to pixels, through the calls that the daemon makes. */
#pragma once

#include "scene/compositor.h"
#include "video/painter.h"

struct view {
	struct raybox_registers registers;
	bool debug;
};

struct views {
	struct view *list; /* free() it */
	size_t count;
};

struct workload {
	const char *name; /* in JSON */
	const char *description;
	struct scene_name scene;
	enum pixel_format format;
	bool full_hd;      /* upright on 1920x1080 */
	bool exhibit;      /* in the exhibit layout; only its picture is redrawn in full */
	bool bare;         /* the exhibit's picture without its placard, as a yardstick */
	bool beam;         /* the beam view, at its guided pace */
	bool changes_only; /* two buffers in turn, along the tour or the animation */
	double goal;       /* times memset */
};

extern const struct workload workloads[];
extern const size_t workload_count;

struct bench_run;

/* Both are borrowed. Returns NULL if memory runs out. */
struct bench_run *bench_run_new(const struct workload *workload, const struct views *views);
void bench_run_free(struct bench_run *bench_run);

/* One of its two buffers. */
const struct surface *bench_run_surface(const struct bench_run *bench_run, int which);

/* Draws the next frame. */
void bench_run_draw(struct bench_run *bench_run);

/* The yardstick: a memset of the buffer that the next frame would go to. */
void bench_run_memset(struct bench_run *bench_run);

/* Call between memsets and frames, as the painters no longer know what the buffers hold. */
void bench_run_repaint(struct bench_run *bench_run);
