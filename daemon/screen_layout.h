/* Tells the compositor what the daemon knows of the screen, the controls and the configuration. */
#pragma once

#include "config.h"
#include "input/controls/controls.h"
#include "kiosk/kiosk.h"
#include "scene/compositor.h"

/* Set the first three, which are borrowed, and call screen_layout_configure(). */
struct screen_layout {
	const struct config *config;
	const struct controls_present *controls;
	bool has_scene_option;

	bool is_exhibit;
	bool needs_room; /* a scene has come or will come that does not fit 640x480 */
	bool has_warned; /* of captions that don't fit */
	struct compositor compositor;
	struct drawing screenshot;
};

/* Call it again whenever the configuration has changed. */
void screen_layout_configure(struct screen_layout *screen);
void screen_layout_finish(struct screen_layout *screen);

/* What the display is to show now. It is good until the next call here or on the kiosk. */
struct layout screen_layout_compose(struct screen_layout *screen, const struct display *display,
				    struct kiosk *kiosk);

/*
 * The display's own pixels, or with `for_print` the same picture at the size that suits it. They
 * are good until the next call, and have no width if memory has run out.
 */
const struct surface *screen_layout_capture(struct screen_layout *screen,
					    const struct display *display, struct kiosk *kiosk,
					    bool for_print);

/* Where things are on the display, for touch. */
struct screen_geometry screen_layout_geometry(const struct screen_layout *screen,
					      const struct display *display);
