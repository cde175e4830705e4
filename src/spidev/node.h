/* One character device in /dev, through CUSE. */
#pragma once

#include "base/problem.h"
#include "spidev/spidev_bus.h"

struct node;

/* Opens /dev/cuse, which only root may. Borrows `path` and `bus`. Returns 0 or a negative errno. */
int node_new(const char *path, struct spidev_bus *bus, struct node **result,
	     struct problem *problem);
void node_free(struct node *node);

/* Readable when a request waits. Borrowed. */
int node_fd(const struct node *node);

/* Answers a request, if one waits. The first waits from the start, and makes the device appear. */
int node_serve(struct node *node, struct problem *problem);
