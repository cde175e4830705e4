/* The parts of the beam view, and the layout and styles that they share. Each draws on black. */
#pragma once

#include "video/views/font.h"
#include "video/views/probe.h"

enum {
	BEAM_MARGIN = 6,
	BEAM_TOP = 30,
	BEAM_SCOPE_TOP = 338,
	BEAM_PANEL_WIDTH = 192,
	BEAM_PANEL_LEFT = VGA_WIDTH - BEAM_MARGIN - BEAM_PANEL_WIDTH,
	BEAM_PANEL_RIGHT = BEAM_PANEL_LEFT + BEAM_PANEL_WIDTH,
	BEAM_PANEL_TOP = 92,
	BEAM_TEXT_PITCH = 12,
	INK_BEAM = INK_YELLOW,
};

#define STYLE_HEADING ((struct font_style){INK_CYAN, 1, FONT_LEFT})
#define STYLE_LABEL ((struct font_style){INK_GREY, 1, FONT_LEFT})
#define STYLE_VALUE ((struct font_style){INK_WHITE, 1, FONT_RIGHT})

/* The zone that a place outside the picture is marked as, where the two axes differ. */
static inline enum zone zone_crossing(enum zone across, enum zone down)
{
	return across == ZONE_SYNC || down == ZONE_VISIBLE ? across : down;
}

static inline uint8_t zone_colour(enum zone zone)
{
	static const uint8_t colours[] = {INK_BLACK, INK(0, 1, 1), INK(2, 1, 0), INK(1, 0, 1)};

	return colours[zone];
}

void beam_raster_draw(struct canvas *canvas, const struct probe *probe);
void beam_scope_draw(struct canvas *canvas, const struct probe *probe);
