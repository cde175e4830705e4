/* The listening socket: systemd's, or one of our own that only this user may connect to. */
#pragma once

#include <sys/stat.h>

#include "control/socket_path.h"

struct listener {
	int fd; /* non-blocking */
	struct sockaddr_un address;
	bool is_ours;
	struct stat file; /* as we made it */
};

/* Takes `path` as server_new() does. Returns 0 or a negative errno; close it either way. */
int listener_open(struct listener *listener, const char *path, struct problem *problem);

/* Removes the socket's file only if it is still the one that we made. */
void listener_close(struct listener *listener);
