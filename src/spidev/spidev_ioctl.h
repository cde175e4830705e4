/*
 * spidev's ioctls as CUSE presents them. It makes no system calls.
 *
 * CUSE brings none of the caller's memory at first. We answer with the parts that we need, and the
 * kernel repeats the call with those. A message takes three rounds: nothing, then its transfers,
 * then its transfers with their buffers. Each round is judged afresh, so a caller that changes its
 * memory between two can't confuse us.
 */
#pragma once

#include <sys/uio.h>

#include "spidev/spidev_bus.h"

enum {
	SPIDEV_PARTS_MAX = 256 /* the kernel's FUSE_IOCTL_MAX_IOV, for both lists together */
};

struct spidev_call {
	unsigned command;
	uintptr_t argument;
	bool narrow; /* the caller has 32-bit pointers */
	const void *in;
	size_t in_size, out_size; /* what the kernel has brought, and has room to take back */
};

struct spidev_answer {
	bool retry;                                               /* with the parts below */
	struct iovec in[SPIDEV_PARTS_MAX], out[SPIDEV_PARTS_MAX]; /* in the caller's memory */
	size_t in_count, out_count;
	uint8_t bytes[SPIDEV_BUFSIZ]; /* otherwise, the first `out_size` of these go back */
};

/* Takes any call at all. Returns the ioctl's result or a negative errno, or 0 with `retry` set. */
int spidev_ioctl(struct spidev_bus *bus, const struct spidev_call *call,
		 struct spidev_answer *answer);
