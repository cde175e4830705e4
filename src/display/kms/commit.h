/* Putting a framebuffer on a screen, through the atomic or the legacy interface. */
#pragma once

#include "display/kms/screen.h"
#include "video/surface.h"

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

/* The way from a framebuffer to a screen. */
struct route {
	const struct card *card;
	uint32_t connector, crtc;
	drmModeModeInfo mode;

	/* Atomic only. */
	uint32_t plane;
	uint32_t properties[PLANE_PROPERTIES];
	bool scales_sharply;
	uint64_t nearest_neighbour;
};

/* The top left width x height of a framebuffer, and where on the screen it goes. */
struct placement {
	uint32_t framebuffer;
	int width, height;
	struct rect target;
};

/* All return 0 or a negative errno. */
struct committer {
	/* Waits until the mode is set. It also revives a failed link and a sleeping screen. */
	int (*set_mode)(const struct route *route, const struct placement *placement);

	/* Returns at once. A page flip event with `ticket` as its user data follows. */
	int (*flip)(const struct route *route, const struct placement *placement,
		    struct rect damage, void *ticket);
};

extern const struct committer atomic_committer, legacy_committer;

/* Fills the atomic part of `route`. */
int atomic_find_plane(struct route *route, const struct screen *screen);

/* Asks whether set_mode would work, and changes nothing. */
int atomic_test(const struct route *route, const struct placement *placement);

/* For cards that can't flip: says that the framebuffer on screen was drawn into. */
void legacy_flush(const struct route *route, uint32_t framebuffer, struct rect damage);
