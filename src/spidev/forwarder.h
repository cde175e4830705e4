/* Passes words on to the daemon's control socket. */
#pragma once

#include "control/client.h"
#include "spidev/spidev_bus.h"

/* Starts as {.path = ...}, with NULL for the default socket. */
struct forwarder {
	const char *path;
	struct client *client; /* NULL between connections */
	struct word_counts counts;
	int counts_fd;
	bool failing;
};

/* Makes the file from which the daemon reads the counts. It needs root. Returns 0 or -errno. */
int forwarder_open_counts(struct forwarder *forwarder, struct problem *problem);

/*
 * A spidev_deliver whose `user` is the forwarder. It returns once the daemon has the words, so they
 * stay in order with all that the script does next. -ESHUTDOWN if there is no daemon, and
 * -ETIMEDOUT if it hangs.
 */
int forwarder_deliver(void *user, enum raybox_port port, const uint8_t *bytes, size_t length,
		      struct word_counts counts);
