#include "display/kms/flip_watch.h"

#include <errno.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "base/timer.h"

/* Well above the time that a whole frame takes to reach a slow SPI panel. */
#define FLIP_PATIENCE_NS (500 * NS_PER_MS)

/* libdrm passes its handlers only the flip's user data. This carries the watch there too. */
static struct flip_watch *reading;

static void finish(struct flip_watch *watch, uint64_t when_ns)
{
	watch->waiting = false;
	timer_stop(watch->deadline);
	host_announce_shown(watch->host, when_ns);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned us, void *ticket)
{
	uint64_t stamp = seconds * NS_PER_S + us * NS_PER_US;

	if (reading->waiting && (uintptr_t)ticket == reading->serial)
		finish(reading, stamp ? stamp : clock_now_ns());
}

static int read_events(struct flip_watch *watch)
{
	drmEventContext handlers = {.version = 2, .page_flip_handler = on_flip};

	reading = watch;
	return drmHandleEvent(sd_event_source_get_io_fd(watch->events), &handlers) < 0 ? -errno : 0;
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct flip_watch *watch = user;
	int error = read_events(watch);

	if ((error < 0 && error != -EAGAIN) || events & (EPOLLERR | EPOLLHUP)) {
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		host_announce(watch->host, NEWS_LOOK);
	}
	return 0;
}

static int on_deadline(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct flip_watch *watch = user;

	/* It may be we who are late. */
	read_events(watch);
	if (!watch->waiting)
		return 0;
	watch->lost = true;
	watch->host->lost_flips++;
	finish(watch, clock_now_ns());
	host_announce(watch->host, NEWS_LOOK | NEWS_CHANGED);
	return 0;
}

int flip_watch_start(struct flip_watch *watch, struct display_host *host, int fd)
{
	*watch = (struct flip_watch){.host = host};

	int error = timer_new(host->loop, on_deadline, watch, &watch->deadline);
	if (error < 0)
		return error;
	return sd_event_add_io(host->loop, &watch->events, fd, EPOLLIN, on_readable, watch);
}

void flip_watch_stop(struct flip_watch *watch)
{
	if (watch->waiting)
		finish(watch, clock_now_ns());
	watch->events = sd_event_source_disable_unref(watch->events);
	watch->deadline = sd_event_source_disable_unref(watch->deadline);
}

void *flip_watch_next_ticket(struct flip_watch *watch)
{
	return (void *)(watch->serial + 1);
}

void flip_watch_expect(struct flip_watch *watch)
{
	watch->serial++;
	watch->waiting = true;
	timer_start_at(watch->deadline, clock_now_ns() + FLIP_PATIENCE_NS);
}
