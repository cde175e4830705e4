/* Waits for page flip events, and announces each flip as shown even if its event never comes. */
#pragma once

#include "display/backend.h"

struct flip_watch {
	struct display_host *host;
	sd_event_source *events, *deadline;
	bool waiting;
	bool lost; /* the last flip's event never came; for the owner to clear */
	uintptr_t serial;
};

/* Returns 0 or a negative errno. Call flip_watch_stop() before closing `fd`. */
int flip_watch_start(struct flip_watch *watch, struct display_host *host, int fd);
void flip_watch_stop(struct flip_watch *watch);

/* The user data for the next flip, which tells its event from a late one. */
void *flip_watch_next_ticket(struct flip_watch *watch);
void flip_watch_expect(struct flip_watch *watch);
