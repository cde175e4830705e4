/* A program's connection to the daemon. Calls block, and return 0 or a negative errno. */
#pragma once

#include <jansson.h>
#include <sys/un.h>

#include "base/line_reader.h"
#include "base/problem.h"

enum {
	CLIENT_TIMEOUT_S = 30 /* long enough for systemd to restart the daemon */
};

/* A caller that polls, and so keeps many lines in flight, uses `fd` and `replies` itself. */
struct client {
	int fd;
	struct sockaddr_un address;
	struct line_reader replies;
};

/*
 * Connects to `path`; for NULL or "", to BEAMD_SOCKET, else the user's daemon, else the system's.
 * -ENOENT means that no daemon listens, and -EACCES that this user may not use it.
 */
int client_open(const char *path, struct client **result, struct problem *problem);
void client_close(struct client *client);

/* How long a call waits for the daemon before it gives -ETIMEDOUT; 0 for ever. */
void client_set_timeout(struct client *client, int seconds);

/*
 * Sends one line, given without its LF, and lends what follows "ok " until the next call; `reply`
 * may be NULL. -EINVAL is the daemon's refusal. After any other error, close the client.
 */
int client_ask(struct client *client, const char *line, const char **reply,
	       struct problem *problem);

/* The second half of client_ask(), for the further lines of a stream. */
int client_receive(struct client *client, const char **reply, struct problem *problem);

/* Gives a new object, which the caller frees. */
int client_ask_status(struct client *client, json_t **status, struct problem *problem);

/* As line_reader_fill() on `replies`, with room for any that the daemon may send. */
ssize_t client_fill(struct client *client);

/* Read what the daemon sent, as client_ask() and client_ask_status() do. */
int client_parse_reply(const char *line, const char **reply, struct problem *problem);
int client_parse_status(const char *reply, json_t **status, struct problem *problem);

/* Explains an error on the connection, where 0 is its end. Returns a negative errno. */
int client_explain_loss(const struct client *client, int error, struct problem *problem);
