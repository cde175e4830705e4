/* One character device in /dev, through CUSE. */
#pragma once

#define FUSE_USE_VERSION 31
#include <cuse_lowlevel.h>

#include "base/problem.h"
#include "spidev/spidev_bus.h"

struct node {
	const char *path;
	struct spidev_bus bus;
	struct fuse_session *session;
	struct fuse_buf request;
};

/*
 * Opens /dev/cuse, which only root may, for a node whose `path` and `bus` are set. The node lasts
 * until the process exits. Returns a descriptor that is readable when a request waits, or a
 * negative errno.
 */
int node_open(struct node *node, struct problem *problem);

/* Answers a request, if one waits. The first waits from the start, and makes the device appear. */
int node_serve(struct node *node, struct problem *problem);
