#include "display/kms/probe_thread.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct probe_thread *probe_thread_new(void)
{
	struct probe_thread *probe = calloc(1, sizeof(*probe));

	if (probe && (probe->done_fd = eventfd(0, EFD_CLOEXEC)) >= 0)
		return probe;
	free(probe);
	return NULL;
}

static void destroy(struct probe_thread *probe)
{
	kms_device_release(&probe->device);
	close(probe->done_fd);
	free(probe);
}

void probe_thread_free(struct probe_thread *probe)
{
	if (!probe)
		return;

	pthread_t thread = probe->thread;
	if (probe->running && !atomic_exchange(&probe->one_has_left, true)) {
		pthread_detach(thread);
		return;
	}
	if (probe->running)
		pthread_join(thread, NULL);
	destroy(probe);
}

static void *run(void *user)
{
	struct probe_thread *probe = user;

	kms_device_probe(&probe->device, probe->routine, &probe->result);
	if (atomic_exchange(&probe->one_has_left, true))
		destroy(probe);
	else
		eventfd_write(probe->done_fd, 1);
	return NULL;
}

void probe_thread_start(struct probe_thread *probe, bool routine)
{
	sigset_t all, before;

	probe->result = (struct probe_result){0};
	probe->routine = routine;
	probe->one_has_left = false;
	/* The thread inherits the mask, and so leaves every signal to the event loop. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	probe->running = pthread_create(&probe->thread, NULL, run, probe) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	/* A picture is worth the risk of blocking. */
	if (!probe->running)
		kms_device_probe(&probe->device, routine, &probe->result);
}

bool probe_thread_wait(struct probe_thread *probe, int timeout_ms)
{
	eventfd_t count;

	if (probe->running &&
	    poll(&(struct pollfd){probe->done_fd, POLLIN, 0}, 1, timeout_ms) > 0) {
		eventfd_read(probe->done_fd, &count);
		pthread_join(probe->thread, NULL);
		probe->running = false;
	}
	return !probe->running;
}
