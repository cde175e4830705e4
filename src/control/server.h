/* The control socket: lines of commands in, one line of `ok ...` or `error ...` back for each. */
#pragma once

#include <jansson.h>
#include <systemd/sd-event.h>

#include "control/command.h"
#include "control/screenshot.h"

enum {
	SERVER_CLIENTS_MAX = 64,
	SERVER_PRIORITY = SD_EVENT_PRIORITY_NORMAL + 10, /* frames and devices go first */
};

struct server;

/* What the server needs of the daemon. */
struct server_host {
	struct command_sink commands;
	/* Returns a new object, which the server frees. */
	json_t *(*status)(void *user);
	/* Lends the latest picture until the next call into the host. */
	struct screenshot (*screenshot)(void *user, enum screenshot_kind kind);
	/* Returns the generation that server_frame_shown() reaches once all writes so far show. */
	uint64_t (*sync)(void *user);
	/* Called at once when a client joins or leaves a stream, with how many now listen. */
	void (*subscribed)(void *user, enum stream stream, int listeners);
	/* Does as SIGHUP does. Returns 0, or a negative errno with `problem`. */
	int (*reload)(void *user, struct problem *problem);
	void *user;
};

/*
 * Listens on the socket that systemd passed, else on `path`, else (NULL or "") on the default.
 * Refuses a socket that another daemon serves. Returns 0 or a negative errno.
 */
int server_new(sd_event *loop, const char *path, const struct server_host *host,
	       struct server **result, struct problem *problem);
void server_free(struct server *server);

const char *server_path(const struct server *server);

/* Answers each `sync` whose generation is at most this one. */
void server_frame_shown(struct server *server, uint64_t generation);

/*
 * Sends a line, given without its LF, to each client that listens to the stream. One that is behind
 * loses it. It never waits, and never calls the host. The server publishes the events itself.
 */
void server_publish(struct server *server, enum stream stream, const char *line);

/* Publishes a line of STREAM_VBLANKS. */
void server_vblank(struct server *server, uint64_t frame, uint64_t when_ns);
