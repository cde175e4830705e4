/* Where the control socket is. The daemon and its clients must agree. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/problem.h"

/* The one that beamd.socket makes. */
#define SOCKET_PATH_SYSTEM "/run/beamd/control"

/* The places for a user's own socket, the better first. */
enum socket_place {
	SOCKET_PLACE_RUNTIME,   /* $XDG_RUNTIME_DIR/beamd/control */
	SOCKET_PLACE_TEMPORARY, /* ${TMPDIR:-/tmp}/beamd-UID/control */
	SOCKET_PLACES,
};

/* Returns `option` if it is not NULL or empty, else BEAMD_SOCKET if that is not, else NULL. */
const char *socket_path_chosen(const char *option);

/* Returns 0 or -ENAMETOOLONG. */
int socket_path_address(const char *path, struct sockaddr_un *address, struct problem *problem);

/*
 * Gives the socket's address in that place, making its folder if asked to. Returns 0, or a negative
 * errno if there is no such folder, or if anyone but this user could put a socket in it.
 */
int socket_path_of_user(enum socket_place place, bool make_folder, struct sockaddr_un *address,
			struct problem *problem);
