/* One client's place in the event loop: its dialogue goes on in short turns. */
#pragma once

#include "control/dialogue.h"

struct connection;

struct connection_owner {
	sd_event *loop;
	struct dialogue_commons commons;
	/* Ends each turn: a connection may have begun or stopped watching, or want to be freed. */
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
