/*
 * One client of the server: its lines in, and their replies out in the same order.
 *
 * The next line is taken only when the replies so far have been sent, so whatever else the client
 * has written waits in the kernel. Plain `ok`s are the exception. They are only counted, so that a
 * script that writes for a month and never reads costs nothing and is never held up.
 */
#pragma once

#include "control/listener.h"
#include "control/server.h"

/* server.c takes the connections. session.c has all that is sent to them. */
struct server {
	sd_event *loop;
	struct server_host host;
	struct listener listener;
	sd_event_source *accepting, *retry;
	struct session *sessions[SERVER_CLIENTS_MAX];
	int session_count;
	int listeners[STREAMS];
	uint64_t generation_shown;
	size_t reply_bytes; /* in our memory, for clients that have yet to read them */
};

/* Adds a session, which takes `fd` if this succeeds. Returns 0 or a negative errno. */
int session_start(struct server *server, int fd);

/* Removes and frees it. A session does so itself when its client has no more to say or to hear. */
void session_end(struct session *session);
