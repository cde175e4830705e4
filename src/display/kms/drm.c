/* The drm output: what joins a KMS device to the event loop. */
#include <errno.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "base/timer.h"
#include "display/kms/probe_thread.h"

/* Well above the time that a whole frame takes to reach a slow SPI panel. */
#define FLIP_TIMEOUT_NS (500 * NS_PER_MS)

/* A probe that ends within this time is simply waited for. Most take a few milliseconds. */
#define PROBE_WAIT_MS 1000

struct drm_output {
	struct output base;
	struct probe_thread *probe;
	struct kms_device *device; /* the probe's */
	bool probe_is_late;        /* we stopped waiting, and have not yet taken its result */
	bool probe_is_stale;       /* something has changed since it began */

	sd_event_source *io; /* on the card, or on the probe while that is late */
	sd_event_source *flip_timeout;
	bool flip_pending;
	uintptr_t flip_id; /* of the latest flip, to tell its event from a late one */
};

/* libdrm passes its handlers only the flip's user data. This carries the output there too. */
static struct drm_output *reading;

static void end_flip(struct drm_output *drm, uint64_t when_ns)
{
	drm->flip_pending = false;
	timer_stop(drm->flip_timeout);
	drm->base.host->shown_ns = when_ns;
}

static void abandon_flip(struct drm_output *drm)
{
	if (!drm->flip_pending)
		return;
	end_flip(drm, clock_now_ns());
	host_notify(drm->base.host, NOTIFY_SHOWN);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned us, void *flip_id)
{
	uint64_t stamp = seconds * NS_PER_S + us * NS_PER_US;

	if (reading->flip_pending && (uintptr_t)flip_id == reading->flip_id)
		end_flip(reading, stamp ? stamp : clock_now_ns());
}

/*
 * Returns whether the flip has ended, in which case the listener may have freed the display. It is
 * told directly, as a notification would cost every frame another turn of the event loop.
 */
static bool read_events(struct drm_output *drm, bool hung_up)
{
	drmEventContext handlers = {.version = 2, .page_flip_handler = on_flip};
	struct display_host *host = drm->base.host;
	bool was_pending = drm->flip_pending;

	reading = drm;
	if ((drmHandleEvent(drm->device->card->fd, &handlers) < 0 && errno != EAGAIN) || hung_up) {
		sd_event_source_set_enabled(drm->io, SD_EVENT_OFF);
		host_notify(host, NOTIFY_PROBE);
	}
	if (drm->flip_pending || !was_pending)
		return false;
	host->listener.shown(host->listener.user, host->shown_ns);
	return true;
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *user)
{
	read_events(user, events & (EPOLLERR | EPOLLHUP));
	return 0;
}

static int on_flip_timeout(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct drm_output *drm = user;

	/* The event may have come while this process was held up. */
	if (read_events(drm, false))
		return 0;
	drm->device->scanout->buffers[drm->device->scanout->front].painter.painted = false;
	drm->base.host->lost_flips++;
	abandon_flip(drm);
	host_notify(drm->base.host, NOTIFY_PROBE | NOTIFY_CHANGED);
	return 0;
}

static int on_probe_done(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct drm_output *drm = user;

	probe_thread_wait(drm->probe, 0);
	host_notify(drm->base.host, NOTIFY_PROBE);
	return 0;
}

static void drm_close(void *self)
{
	struct drm_output *drm = self;

	abandon_flip(drm);
	sd_event_source_disable_unref(drm->io);
	sd_event_source_disable_unref(drm->flip_timeout);
	probe_thread_free(drm->probe);
	*drm = (struct drm_output){.base = drm->base};
}

static int start_probe(struct drm_output *drm, bool routine)
{
	const struct display_host *host = drm->base.host;

	if (!drm->probe) {
		drm->probe = probe_thread_new();
		if (!drm->probe ||
		    timer_new(host->loop, on_flip_timeout, drm, &drm->flip_timeout) < 0)
			return -ENOMEM;
		drm->device = &drm->probe->device;
	}
	drm->device->wanted = (struct screen_request){host->root, host->settings, host->timing};
	drm->device->switched_off = host->switched_off;
	probe_thread_start(drm->probe, routine);
	return 0;
}

static int take_result(struct drm_output *drm, struct probe_result *result)
{
	struct display_host *host = drm->base.host;
	struct kms_device *device = drm->device;

	*result = drm->probe->result;
	if (device->scanout_changed) {
		abandon_flip(drm);
		host_notify(host, NOTIFY_CHANGED);
	}
	if (drm->probe_is_late &&
	    (drm->probe_is_stale || device->wanted.timing != host->timing ||
	     device->wanted.settings.mode.needs_room != host->settings.mode.needs_room ||
	     device->switched_off != host->switched_off))
		host_notify(host, NOTIFY_PROBE);
	host->mode_sets += device->mode_sets;
	device->mode_sets = 0;
	device->scanout_changed = drm->probe_is_late = drm->probe_is_stale = false;
	if (!device->scanout)
		return 0;
	drm->base.screen = &device->scanout->screen;
	return sd_event_add_io(host->loop, &drm->io, device->card->fd, EPOLLIN, on_readable, drm);
}

/* The output is not active until the probe is done, so nothing else calls on the card. */
static int leave_probe_running(struct drm_output *drm, struct probe_result *result)
{
	drm->probe_is_late = true;
	abandon_flip(drm);
	result->presence = PRESENCE_BLOCKED;
	result->covers_console = result->unfinished = true;
	problem_set(&result->detail, 0,
		    "the driver is slow to probe the screen, as with a bad cable; waiting for it");
	return sd_event_add_io(drm->base.host->loop, &drm->io, drm->probe->done_fd, EPOLLIN,
			       on_probe_done, drm);
}

static void drm_probe(void *self, bool routine, struct probe_result *result)
{
	struct drm_output *drm = self;
	bool late = drm->probe_is_late;

	/* The probe may close the card. */
	drm->io = sd_event_source_disable_unref(drm->io);
	drm->probe_is_stale |= late && drm->probe->running && !routine;

	int error = late ? 0 : start_probe(drm, routine);
	if (error == 0)
		error = probe_thread_wait(drm->probe, late ? 0 : PROBE_WAIT_MS)
				? take_result(drm, result)
				: leave_probe_running(drm, result);
	if (error < 0) {
		drm_close(drm);
		*result = (struct probe_result){0};
		probe_result_set_error(result, "/dev/dri", error);
	}
}

static enum display_show_result drm_show(void *self, const struct layout *layout)
{
	struct drm_output *drm = self;

	if (drm->device->scanout->failure)
		return SHOW_DONE;

	enum display_show_result result =
		scanout_show(drm->device->scanout, self, layout, (void *)(drm->flip_id + 1));
	if (result == SHOW_PENDING) {
		drm->flip_id++;
		drm->flip_pending = true;
		timer_start_at(drm->flip_timeout, clock_now_ns() + FLIP_TIMEOUT_NS);
	}
	if (drm->device->scanout->failure)
		host_notify(drm->base.host, NOTIFY_PROBE);
	return result;
}

static struct display_refresh drm_refresh(void *self)
{
	const struct drm_output *drm = self;
	const struct pipeline *pipeline = &drm->device->scanout->pipeline;
	const drmModeModeInfo *mode = &pipeline->mode;
	struct display_refresh refresh = {.period_ns = mode_period_ns(mode)};
	uint64_t sequence;

	if (drmCrtcGetSequence(drm->device->card->fd, pipeline->crtc, &sequence,
			       &refresh.vblank_ns) != 0)
		refresh.vblank_ns = 0;
	if (refresh.period_ns)
		refresh.blanking_ns = (uint32_t)refresh.period_ns / mode->vtotal *
				      (uint32_t)(mode->vtotal - mode->vdisplay);
	return refresh;
}

static void drm_report(const void *self, json_t *report)
{
	const struct drm_output *drm = self;

	json_object_update_new(
		report,
		json_pack("{ss ss ss ss sb sb}", "mode",
			  mode_name(&drm->device->scanout->pipeline.mode).text, "device",
			  drm->device->card->path, "driver", drm->device->card->driver, "connector",
			  drm->device->screen.name, "atomic", drm->device->card->atomic,
			  "plane_scales", drm->device->scanout->plane_scales));
}

const struct backend drm_backend = {
	.size = sizeof(struct drm_output),
	.subsystem = "drm",
	.close = drm_close,
	.probe = drm_probe,
	.show = drm_show,
	.refresh = drm_refresh,
	.report = drm_report,
};
