/* A chip at work: its whole raster, its pins clock by clock, and what goes on inside. */
#pragma once

#include "video/views/font.h"
#include "video/views/probe.h"

/* The raster and the pins, which can be shown without the column of details beside them. */
#define BEAM_MAIN_RECT ((struct rect){0, 0, 438, VGA_HEIGHT})
/* The panel's figure in that column. */
#define BEAM_FIGURE_RECT ((struct rect){442, 78, 192, 192})

/* The headings that plainer words may cover: the title, the raster's, its legend, and the pins'. */
#define BEAM_HEADING_RECTS                                                                         \
	{                                                                                          \
		{6, 0, 234, 24}, {6, 26, 432, 14}, {6, 318, 432, 15},                              \
		{                                                                                  \
			6, 333, 432, 15                                                            \
		}                                                                                  \
	}

/* Set the first two, which are borrowed. The rest says what the drawing holds. */
struct beam_view {
	struct drawing *drawing; /* 640x480 */
	struct font *font;

	bool is_drawn; /* clear it when the probe restarts, or something else has been drawn */
	uint32_t speed;
	int64_t clocks;
	uint64_t figure_key;
	int line;
};

/* Redraws what has changed. `speed` is in clocks a second, and 0 says that the beam is paused. */
void beam_view_draw(struct beam_view *view, const struct probe *probe, uint32_t speed);
