/* The parts of the beam view, and the layout and styles that they share. Each draws on black. */
#pragma once

#include "video/views/beam_view.h"
#include "video/views/text.h"

enum {
	BEAM_MARGIN = 6,
	BEAM_TOP = 30,
	BEAM_SCOPE_TOP = 338,
	BEAM_PANEL_WIDTH = 192,
	BEAM_PANEL_LEFT = VGA_WIDTH - BEAM_MARGIN - BEAM_PANEL_WIDTH,
	BEAM_PANEL_RIGHT = BEAM_PANEL_LEFT + BEAM_PANEL_WIDTH,
	BEAM_PANEL_TOP = 66,                   /* of the figure's heading */
	BEAM_FIGURE_TOP = BEAM_PANEL_TOP + 12, /* it is a square, as wide as the panel */
	BEAM_DETAILS_TOP = BEAM_FIGURE_TOP + BEAM_PANEL_WIDTH + 10,
	BEAM_TEXT_SMALL = 10,
	BEAM_TEXT_LARGE = 15, /* and bold */
	BEAM_TEXT_PITCH = 12,
	INK_BEAM = INK_YELLOW,
};

struct beam_style {
	uint8_t colour;
	int size;
	enum text_align align;
};

#define STYLE_SMALL(colour, align) ((struct beam_style){colour, BEAM_TEXT_SMALL, align})
#define STYLE_HEADING STYLE_SMALL(INK_CYAN, TEXT_LEFT)
#define STYLE_LABEL STYLE_SMALL(INK_GREY, TEXT_LEFT)
#define STYLE_VALUE STYLE_SMALL(INK_WHITE, TEXT_RIGHT)

/* One line, with the tops of its capitals at `y`. */
PRINTF_LIKE(5)
void beam_print(struct beam_view *view, int x, int y, struct beam_style style, const char *format,
		...);

/* The zone that a place outside the picture is marked as, where the two axes differ. */
static inline enum zone zone_crossing(enum zone across, enum zone down)
{
	return across == ZONE_SYNC || down == ZONE_VISIBLE ? across : down;
}

static inline uint8_t zone_colour(enum zone zone)
{
	static const uint8_t colours[] = {INK_BLACK, INK(0, 1, 0), INK(2, 1, 0), INK(1, 0, 1)};

	return colours[zone];
}

void beam_raster_draw(struct beam_view *view, const struct probe *probe);
/* Redraws only where the beam has been since the view was drawn. */
void beam_raster_update(struct beam_view *view, const struct probe *probe);

void beam_scope_draw_names(struct beam_view *view, const struct probe *probe);
void beam_scope_draw(struct beam_view *view, const struct probe *probe);
