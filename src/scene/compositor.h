/*
 * Lays out a stage for a screen: the bare picture or the exhibit, and the overlays on either. The
 * daemon, `render` and `bench` all use it. It allocates only when a drawing has to grow.
 */
#pragma once

#include "scene/exhibit.h"

enum {
	NOTICE_LINES_MAX = 8
};

/* All zero is ready. It may not move once it has been used. */
struct compositor {
	struct exhibit exhibit;
	struct little_map map;
	struct drawing map_drawing;
	struct {
		int count;
		const char *lines[NOTICE_LINES_MAX];
		struct rect within; /* what it was drawn for */
		struct drawing drawing;
	} notice;
	struct layout_text paragraphs[EXHIBIT_PARAGRAPHS + NOTICE_LINES_MAX];
};

void compositor_finish(struct compositor *compositor);

/* A heading and lines for the operator, to go over either layout. It borrows their text. */
void compositor_set_notice(struct compositor *compositor, const char *const *lines, int count);

/* The layout borrows from all three, and is good until the next call on any of them. */
struct layout compositor_layout(struct compositor *compositor, struct stage *stage,
				const struct screen_setup *setup);
