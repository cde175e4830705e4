/* The connector to show on, and the CRTC and plane that lead to it. */
#pragma once

#include "display/kms/card.h"
#include "display/kms/modes.h"

/* From worst to best. */
enum screen_chance {
	SCREEN_NO_CARD,      /* the card has gone */
	SCREEN_NO_CONNECTOR, /* none has the configured name */
	SCREEN_UNPLUGGED,
	SCREEN_PERHAPS, /* the connector can't tell, as with composite video */
	SCREEN_CONNECTED,
};

struct screen {
	enum screen_chance chance;
	char connectors[100]; /* the names of all on the card */

	/* The rest is set from SCREEN_PERHAPS up. */
	uint32_t connector;
	uint32_t crtc; /* 0 if none can drive it */
	uint32_t crtc_bit;
	char name[32];
	struct mode_ladder ladder;
	char sizes[100]; /* the first few that it lists */
};

struct screen_search {
	const struct display_settings *settings;
	const struct vga_timing *timing;
	uint32_t favourite; /* a connector that wins a tie, or 0 */
	bool probe;         /* ask the monitors again, which can take tens of milliseconds */
};

void screen_find(const struct card *card, const struct screen_search *search,
		 struct screen *screen);

/* Returns the primary plane, or 0. For atomic cards. */
uint32_t screen_plane(const struct card *card, const struct screen *screen);

/* False if the link has failed, or something has switched the screen or its CRTC off. */
bool screen_is_healthy(const struct card *card, const struct screen *screen);
