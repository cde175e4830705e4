/* The work of one frame, from SPI words to pixels, through the calls that the daemon makes. */
#pragma once

#include "chips/raybox/raybox.h"
#include "control/scene.h"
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
	enum scene_kind scene;
	enum pixel_format format;
	bool full_hd;      /* upright on 1920x1080 */
	bool changes_only; /* two buffers in turn, along the tour or the animation */
	double goal;       /* times memset */
};

extern const struct workload workloads[];
extern const size_t workload_count;

struct rehearsal;

/* Both are borrowed. Returns NULL if memory runs out. */
struct rehearsal *rehearsal_new(const struct workload *workload, const struct views *views);
void rehearsal_free(struct rehearsal *rehearsal);

/* Draws the next frame. */
void rehearsal_draw(struct rehearsal *rehearsal);

/* The yardstick: a memset of the buffer that the next frame would go to. */
void rehearsal_memset(struct rehearsal *rehearsal);

/* Call between memsets and frames, as the painters no longer know what the buffers hold. */
void rehearsal_repaint(struct rehearsal *rehearsal);
