/*
 * Lays out a stage for a screen: the bare picture or the exhibit, and the overlays on either. The
 * daemon, `render` and `bench` all use it. It allocates only when a drawing has to grow.
 */
#pragma once

#include "scene/exhibit.h"

/* All zero is ready. It may not move once it has been used. */
struct compositor {
	struct exhibit exhibit;
	struct little_map map;
	struct drawing map_drawing;
	struct {
		char text[1600];
		int width; /* that it was drawn for, or 0 */
		struct drawing drawing;
	} notice;
};

void compositor_finish(struct compositor *compositor);

/* Lines for the operator, each ending in a newline, to go over either layout. "" is none. */
void compositor_set_notice(struct compositor *compositor, const char *text);

/* The layout borrows from all three, and is good until the next call on any of them. */
struct layout compositor_layout(struct compositor *compositor, struct stage *stage,
				const struct screen_setup *setup);
