/*
 * Probes a device on a thread. The kernel has only blocking calls for that, and they take ten
 * seconds or more when a monitor does not answer. All the while it holds locks that our other calls
 * on the card would wait for, so the owner must leave the device alone until the probe is finished.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "display/kms/device.h"

struct probe_thread {
	struct kms_device device;
	struct probe_result result;
	int done_fd;  /* an eventfd, readable once the probe is done */
	bool running; /* started, and not yet finished by probe_thread_wait() */

	bool routine;
	pthread_t thread;
	atomic_bool one_has_left; /* of the thread and the owner; the second to leave frees this */
};

/* Returns NULL without memory or descriptors. */
struct probe_thread *probe_thread_new(void);

/* Releases the device. It does not wait for a running probe, which does that when it is done. */
void probe_thread_free(struct probe_thread *probe);

void probe_thread_start(struct probe_thread *probe, bool routine);

/* Returns whether the probe is finished, after which the device is the owner's again. */
bool probe_thread_wait(struct probe_thread *probe, int timeout_ms);
