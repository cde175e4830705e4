/* Looks through every card for a screen. Cards swap numbers, so only their connectors count. */
#pragma once

#include "display/backend.h"
#include "display/kms/screen.h"

struct search_result {
	struct card *card; /* newly opened, for the caller to free; NULL if `held` is the best */
	struct screen screen;
};

/*
 * `held` is the card that is already open, or NULL. Below SCREEN_PERHAPS there is no screen to be
 * had, and `finding` says why.
 */
struct search_result search_cards(const struct display_host *host, const struct card *held,
				  struct screen_search search, struct finding *finding);
