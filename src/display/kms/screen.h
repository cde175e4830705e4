/* Finds a screen. Cards swap numbers between boots, so only their connectors count. */
#pragma once

#include "display/kms/card.h"
#include "display/kms/modes.h"
#include "display/output.h"

/* From worst to best. */
enum screen_status {
	SCREEN_NO_CARD,
	SCREEN_NO_CONNECTOR, /* none has the configured name */
	SCREEN_UNPLUGGED,
	SCREEN_UNKNOWN, /* the connector can't tell, as with composite video */
	SCREEN_CONNECTED,
};

struct screen {
	enum screen_status status;
	char connectors[100]; /* the names of all on the card */

	/* The rest is set from SCREEN_UNKNOWN up. */
	uint32_t connector;
	uint32_t crtc; /* 0 if none can drive it */
	uint32_t crtc_bit;
	char name[32];
	uint8_t edid[128]; /* its first block, which tells monitors apart; zeros for none */
	struct mode_choices modes;
	char listed[100]; /* the names of its first few modes, if there is no choice */
};

struct screen_request {
	const char *root; /* what precedes /dev */
	struct display_settings settings;
	const struct vga_timing *timing;
};

struct screen_search {
	const struct screen_request *wanted;
	const struct card *card; /* the one that is open already, or NULL */
	uint32_t connector;      /* the one in use on that card, which wins a tie */
	const uint8_t *edid;     /* of the monitor that shows our picture on it, or NULL */
	bool reread;             /* ask the monitors again, which is slow */
};

/*
 * Fills `screen` with the best on any card. If that is not the search's card, returns it for the
 * caller to free. Below SCREEN_UNKNOWN there is no screen to be had, and `result` says why.
 */
struct card *screen_find(struct screen_search search, struct screen *screen,
			 struct probe_result *result);

/* False if the link has failed, or something has switched the screen or its CRTC off. */
bool screen_is_running(const struct card *card, const struct screen *screen);
