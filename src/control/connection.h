/* One client of the control socket. */
#pragma once

#include "control/server.h"

struct connection;

/* What all connections share. */
struct connection_owner {
	sd_event *loop;
	struct server_host host;
	uint64_t ticket_shown;
	int unsent_screenshots;
	struct word_tally tally;
	/* It began or stopped watching, or has finished and wants to be freed. */
	void (*changed)(struct connection_owner *owner);
};

/* Takes `fd` if it succeeds. Returns 0 or a negative errno. */
int connection_new(struct connection_owner *owner, int fd, struct connection **result);
void connection_free(struct connection *connection);

bool connection_is_finished(const struct connection *connection);
bool connection_is_watching(const struct connection *connection);

/* Neither runs a command or calls `changed`; they leave that for the connection's next turn. */
void connection_frame_shown(struct connection *connection);
void connection_vblank(struct connection *connection, const char *text);
