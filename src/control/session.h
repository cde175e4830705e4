/*
 * One client of the server: its lines in, and their replies out in the same order.
 *
 * The next line is taken only when the replies so far have been sent, so whatever else the client
 * has written waits in the kernel. Plain `ok`s are the exception. They are only counted, so that a
 * script that writes for a month and never reads costs nothing and is never held up.
 */
#pragma once

#include "control/server.h"

struct session;

/* What all of a server's sessions share. */
struct session_shared {
	sd_event *loop;
	struct server_host host;
	uint64_t generation_shown;
	size_t reply_bytes; /* in our memory, for clients that have yet to read them */
	void (*subscribed)(struct session_shared *shared, enum stream stream, bool joined);
	/* The client has no more to say or to hear, so the session should be freed. */
	void (*finished)(struct session_shared *shared, struct session *session);
};

/* Takes `fd` if it succeeds. Returns 0 or a negative errno. */
int session_new(struct session_shared *shared, int fd, struct session **result);
void session_free(struct session *session);

/* Neither runs a command or calls back; they leave that for the session's next turn. */
void session_frame_shown(struct session *session);
void session_publish(struct session *session, enum stream stream, const char *line);
