/*
 * The drm output. It holds a card whose screen is unplugged or off, even from the start, so that
 * the text console neither gets the keyboard meanwhile nor takes the screen when it comes.
 */
#include <errno.h>
#include <string.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "base/timer.h"
#include "display/kms/scanout.h"

/* Well above the time that a whole frame takes to reach a slow SPI panel. */
#define FLIP_TIMEOUT_NS (500 * NS_PER_MS)

struct drm_output {
	struct output base;
	struct card *card;
	struct scanout *scanout;
	struct screen screen; /* as it was when `scanout` was made */
	const char *reason;   /* for the mode */
	bool active;

	sd_event_source *events, *flip_timeout;
	bool flip_pending;
	uintptr_t flip_id; /* of the latest flip, to tell its event from a late one */
};

/* libdrm passes its handlers only the flip's user data. This carries the output there too. */
static struct drm_output *reading;

static void finish_flip(struct drm_output *drm, uint64_t when_ns)
{
	drm->flip_pending = false;
	timer_stop(drm->flip_timeout);
	drm->base.host->shown_ns = when_ns;
	host_notify(drm->base.host, NOTIFY_SHOWN);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned us, void *flip_id)
{
	uint64_t stamp = seconds * NS_PER_S + us * NS_PER_US;

	if (reading->flip_pending && (uintptr_t)flip_id == reading->flip_id)
		finish_flip(reading, stamp ? stamp : clock_now_ns());
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *user)
{
	drmEventContext handlers = {.version = 2, .page_flip_handler = on_flip};

	reading = user;
	if ((drmHandleEvent(fd, &handlers) < 0 && errno != EAGAIN) ||
	    events & (EPOLLERR | EPOLLHUP)) {
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		host_notify(reading->base.host, NOTIFY_PROBE);
	}
	return 0;
}

static int on_flip_timeout(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct drm_output *drm = user;

	/* The event may have come while this process was held up. */
	on_readable(drm->events, drm->card->fd, 0, drm);
	if (!drm->flip_pending)
		return 0;
	drm->scanout->buffers[drm->scanout->front].painter.painted = false;
	drm->base.host->lost_flips++;
	finish_flip(drm, clock_now_ns());
	host_notify(drm->base.host, NOTIFY_PROBE | NOTIFY_CHANGED);
	return 0;
}

static int watch_flips(struct drm_output *drm)
{
	sd_event *loop = drm->base.host->loop;
	int error = timer_new(loop, on_flip_timeout, drm, &drm->flip_timeout);

	if (error < 0)
		return error;
	return sd_event_add_io(loop, &drm->events, drm->card->fd, EPOLLIN, on_readable, drm);
}

static void drm_close(void *self)
{
	struct drm_output *drm = self;

	if (drm->flip_pending)
		finish_flip(drm, clock_now_ns());
	sd_event_source_disable_unref(drm->events);
	sd_event_source_disable_unref(drm->flip_timeout);
	if (drm->scanout)
		card_restore_console(drm->card);
	scanout_free(drm->scanout);
	card_free(drm->card);
	*drm = (struct drm_output){.base = drm->base};
}

/* The old buffers go only once the new ones show, as removing those on screen switches it off. */
static int start_scanout(struct drm_output *drm, const struct screen *screen,
			 const struct mode_option *option)
{
	struct scanout *old = drm->scanout;
	struct pipeline pipeline;
	int error = pipeline_init(&pipeline, drm->card, screen, &option->mode);

	if (error == 0)
		error = scanout_new(&drm->base, &pipeline, &drm->scanout);
	if (error < 0)
		return error;
	scanout_free(old);
	drm->screen = *screen;
	drm->reason = option->reason;
	drm->base.screen = &drm->scanout->screen;
	host_notify(drm->base.host, NOTIFY_CHANGED);
	return 0;
}

/* Sets the best mode that the driver takes, unless the screen and its best mode are as before. */
static int ensure_mode(struct drm_output *drm, const struct screen *screen)
{
	const struct mode_option *best = &screen->modes.options[0];
	int error = -ENXIO;

	if (drm->active && screen->connector == drm->screen.connector && screen->modes.count &&
	    mode_equal(&best->mode, &drm->screen.modes.options[0].mode)) {
		if (mode_equal(&best->mode, &drm->scanout->pipeline.mode))
			drm->reason = best->reason;
		if (!drm->scanout->failure && !screen_is_running(drm->card, &drm->screen))
			scanout_set_mode(drm->scanout);
		return drm->scanout->failure;
	}
	card_remember_console(drm->card, screen->crtc, screen->connector);
	for (int i = 0; screen->crtc && i < screen->modes.count && error < 0; i++)
		error = start_scanout(drm, screen, &screen->modes.options[i]);
	return error;
}

static void use_screen(struct drm_output *drm, const struct screen *screen,
		       struct probe_result *result)
{
	bool certain = screen->status == SCREEN_CONNECTED;
	int error = drm->scanout ? 0 : watch_flips(drm);

	if (error == 0)
		error = ensure_mode(drm, screen);
	drm->active = error == 0;
	result->presence = error ? PRESENCE_BLOCKED : certain ? PRESENCE_PRESENT : PRESENCE_UNKNOWN;
	result->keep_trying = !drm->active;
	if (drm->active)
		problem_set(&result->detail, 0, "%s of %s (%s) at %s, %s%s", screen->name,
			    drm->card->path, drm->card->driver,
			    mode_name(&drm->scanout->pipeline.mode).text, drm->reason,
			    certain ? "" : "; this connector can't tell whether it has a screen");
	else if (screen->modes.count)
		problem_set(&result->detail, error, "the %s driver refuses %s on %s (%s); %s",
			    drm->card->driver, mode_name(&screen->modes.options[0].mode).text,
			    screen->name, strerror(-error),
			    drm->base.host->settings.mode.kind == MODE_AUTO
				    ? "trying again"
				    : "try display.mode = auto");
	else
		problem_set(
			&result->detail, error,
			"the screen on %s lacks the configured mode; display.mode can be auto%s%s",
			screen->name, screen->listed[0] ? ", " : "", screen->listed);
	if (!drm->scanout || drm->scanout->failure)
		drm_close(drm);
}

static void drm_probe(void *self, bool routine, struct probe_result *result)
{
	struct drm_output *drm = self;
	bool off = drm->base.host->switched_off;
	struct screen_search search = {drm->base.host, drm->card, drm->screen.connector,
				       .reread = !routine || !(drm->active || off)};
	struct screen screen;
	struct card *better = screen_find(search, &screen, result);

	if (better) {
		drm_close(drm);
		drm->card = better;
	}
	if (screen.status >= SCREEN_UNKNOWN && !off) {
		use_screen(drm, &screen, result);
	} else {
		/* A card that we can't have may show a desktop, whose keyboard is not ours. */
		bool may_be_a_desktop = !drm->scanout && result->presence == PRESENCE_BLOCKED;

		drm->active = false;
		if (screen.status < SCREEN_UNPLUGGED || may_be_a_desktop)
			drm_close(drm);
	}
	if (drm->card && off) {
		card_switch_off(drm->card);
		*result = (struct probe_result){.presence = PRESENCE_OFF};
	}
	result->covers_console = drm->card;
}

static enum display_show_result drm_show(void *self, const struct picture *picture)
{
	struct drm_output *drm = self;

	if (drm->scanout->failure)
		return SHOW_DONE;

	enum display_show_result result =
		scanout_show(drm->scanout, picture, (void *)(drm->flip_id + 1));
	if (result == SHOW_PENDING) {
		drm->flip_id++;
		drm->flip_pending = true;
		timer_start_at(drm->flip_timeout, clock_now_ns() + FLIP_TIMEOUT_NS);
	}
	if (drm->scanout->failure)
		host_notify(drm->base.host, NOTIFY_PROBE);
	return result;
}

static struct display_refresh drm_refresh(void *self)
{
	const struct drm_output *drm = self;
	const struct pipeline *pipeline = &drm->scanout->pipeline;
	struct display_refresh refresh = {.period_ns = mode_period_ns(&pipeline->mode)};
	uint64_t sequence;

	if (drmCrtcGetSequence(drm->card->fd, pipeline->crtc, &sequence, &refresh.vblank_ns) != 0)
		refresh.vblank_ns = 0;
	return refresh;
}

static void drm_report(const void *self, json_t *report)
{
	const struct drm_output *drm = self;

	json_object_update_new(report,
			       json_pack("{ss ss ss ss sb sb}", "mode",
					 mode_name(&drm->scanout->pipeline.mode).text, "device",
					 drm->card->path, "driver", drm->card->driver, "connector",
					 drm->screen.name, "atomic", drm->card->atomic,
					 "plane_scales", drm->scanout->plane_scales));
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
