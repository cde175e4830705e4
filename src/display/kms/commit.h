/* Putting a framebuffer on a screen, through the atomic interface or else the legacy one. */
#pragma once

#include "display/kms/screen.h"

enum plane_property {
	PLANE_FB_ID,
	PLANE_CRTC_ID,
	PLANE_SRC_X,
	PLANE_SRC_Y,
	PLANE_SRC_W,
	PLANE_SRC_H,
	PLANE_CRTC_X,
	PLANE_CRTC_Y,
	PLANE_CRTC_W,
	PLANE_CRTC_H,
	PLANE_DAMAGE_CLIPS,
	PLANE_SCALING_FILTER,
	PLANE_PROPERTIES,
};

/* The plane, CRTC and connector that lead from a framebuffer to a screen. */
struct pipeline {
	const struct card *card;
	uint32_t connector, crtc;
	drmModeModeInfo mode;

	/* Atomic only. */
	uint32_t plane;
	uint32_t properties[PLANE_PROPERTIES]; /* 0 for one that the driver lacks */
	bool has_nearest_filter;
	uint64_t nearest_filter;
};

/* The top left width x height of a framebuffer, and where on the screen it goes. */
struct placement {
	uint32_t framebuffer;
	int width, height;
	struct rect target;
};

/* All of these return 0 or a negative errno. */
int pipeline_init(struct pipeline *pipeline, const struct card *card, const struct screen *screen,
		  const drmModeModeInfo *mode);

/* Waits until the mode is set. It also restores a failed link and wakes a sleeping screen. */
int commit_mode(const struct pipeline *pipeline, struct placement placement);

/* Asks an atomic card whether commit_mode() would work, and changes nothing. */
int commit_test(const struct pipeline *pipeline, struct placement placement);

/* Returns at once. A page flip event with `flip_id` as its user data follows. */
int commit_flip(const struct pipeline *pipeline, struct placement placement, struct rect damage,
		void *flip_id);
