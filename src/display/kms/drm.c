/*
 * The drm output. It holds a card whose screen is unplugged or off, even from the start, so that
 * the text console neither gets the keyboard meanwhile nor takes the screen when it comes.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "display/kms/flip_watch.h"
#include "display/kms/scanout.h"
#include "display/kms/search.h"

struct drm_output {
	struct display_host *host;
	struct card *card;
	struct flip_watch flips;
	struct scanout *scanout;
	struct screen screen; /* as it was when `scanout` was made */
	const char *reason;   /* for the mode */
	bool lit;
};

static void drm_release(void *self)
{
	struct drm_output *drm = self;

	flip_watch_stop(&drm->flips);
	if (drm->scanout)
		card_restore_console(drm->card);
	scanout_free(drm->scanout);
	card_free(drm->card);
	*drm = (struct drm_output){.host = drm->host};
}

static int drm_open(struct display_host *host, void **self, struct problem *problem)
{
	struct drm_output *drm = calloc(1, sizeof(*drm));

	if (!drm)
		return -ENOMEM;
	drm->host = host;
	*self = drm;
	return 0;
}

static void drm_close(void *self)
{
	drm_release(self);
	free(self);
}

/* The old buffers go only once the new ones show, as removing those on screen switches it off. */
static int light(struct drm_output *drm, const struct screen *screen)
{
	int error = -ENXIO;

	card_remember_console(drm->card, screen->crtc, screen->connector);
	for (int i = 0; screen->crtc && i < screen->ladder.count; i++) {
		struct scanout *scanout;

		error = scanout_new(drm->host, drm->card, screen, &screen->ladder.options[i].mode,
				    &scanout);
		if (error == 0) {
			scanout_free(drm->scanout);
			drm->scanout = scanout;
			drm->screen = *screen;
			drm->reason = screen->ladder.options[i].reason;
			host_announce(drm->host, NEWS_CHANGED);
			break;
		}
	}
	return error;
}

static bool is_lit_for(const struct drm_output *drm, const struct screen *screen)
{
	return drm->lit && screen->connector == drm->screen.connector && screen->ladder.count &&
	       mode_equal(&screen->ladder.options[0].mode, &drm->screen.ladder.options[0].mode);
}

static int keep_lit(struct drm_output *drm, const struct screen *screen)
{
	if (!is_lit_for(drm, screen))
		return light(drm, screen);
	if (mode_equal(&screen->ladder.options[0].mode, &drm->scanout->route.mode))
		drm->reason = screen->ladder.options[0].reason;
	if (!drm->scanout->failure && !screen_is_healthy(drm->card, &drm->screen))
		scanout_revive(drm->scanout);
	return drm->scanout->failure;
}

static void describe_light(const struct drm_output *drm, const struct screen *screen,
			   struct finding *finding)
{
	bool certain = screen->chance == SCREEN_CONNECTED;

	finding->presence = certain ? PRESENCE_PRESENT : PRESENCE_UNKNOWN;
	problem_set(&finding->detail, 0, "%s of %s (%s) at %s, %s%s", screen->name, drm->card->path,
		    drm->card->driver, mode_name(&drm->scanout->route.mode).text, drm->reason,
		    certain ? "" : "; this connector can't tell whether it has a screen");
}

static void describe_refusal(const struct drm_output *drm, const struct screen *screen, int error,
			     struct finding *finding)
{
	finding->presence = PRESENCE_BLOCKED;
	finding->keep_trying = true;
	if (screen->ladder.count)
		problem_set(&finding->detail, error, "the %s driver refuses %s on %s (%s)%s",
			    drm->card->driver, mode_name(&screen->ladder.options[0].mode).text,
			    screen->name, strerror(-error),
			    drm->host->settings.mode.kind == MODE_AUTO
				    ? "; trying again"
				    : "; try display.mode = auto");
	else
		problem_set(
			&finding->detail, error,
			"the screen on %s lacks the configured mode; display.mode can be auto%s%s",
			screen->name, screen->sizes[0] ? ", " : "", screen->sizes);
}

static void use_screen(struct drm_output *drm, const struct screen *screen, struct finding *finding)
{
	int error = drm->scanout ? 0 : flip_watch_start(&drm->flips, drm->host, drm->card->fd);

	if (error == 0)
		error = keep_lit(drm, screen);
	drm->lit = error == 0;
	if (drm->lit)
		describe_light(drm, screen, finding);
	else
		describe_refusal(drm, screen, error, finding);
	if (!drm->scanout || drm->scanout->failure)
		drm_release(drm);
}

/* A card that we can't have may be showing a desktop, whose keyboard is not ours to take. */
static void wait_for_screen(struct drm_output *drm, const struct screen *screen,
			    const struct finding *finding)
{
	bool may_be_a_desktop = !drm->scanout && finding->presence == PRESENCE_BLOCKED;

	drm->lit = false;
	if (screen->chance != SCREEN_UNPLUGGED || may_be_a_desktop)
		drm_release(drm);
}

static void drm_look(void *self, bool routine, struct finding *finding)
{
	struct drm_output *drm = self;
	struct screen_search search = {&drm->host->settings, drm->host->timing,
				       drm->screen.connector, .probe = !routine || !drm->lit};
	struct search_result found = search_cards(drm->host, drm->card, search, finding);

	if (found.card) {
		drm_release(drm);
		drm->card = found.card;
	}
	if (found.screen.chance >= SCREEN_PERHAPS)
		use_screen(drm, &found.screen, finding);
	else
		wait_for_screen(drm, &found.screen, finding);
	finding->covers_console = drm->card;
}

static enum display_show_result drm_show(void *self, const struct picture *picture)
{
	struct drm_output *drm = self;

	if (drm->scanout->failure)
		return SHOW_DONE;
	if (drm->flips.lost)
		scanout_doubt(drm->scanout);
	drm->flips.lost = false;

	enum display_show_result result =
		scanout_show(drm->scanout, picture, flip_watch_next_ticket(&drm->flips));
	if (result == SHOW_PENDING)
		flip_watch_expect(&drm->flips);
	if (drm->scanout->failure)
		host_announce(drm->host, NEWS_LOOK);
	return result;
}

static struct display_rhythm drm_rhythm(void *self)
{
	const struct drm_output *drm = self;
	const struct route *route = &drm->scanout->route;
	struct display_rhythm rhythm = {.period_ns = mode_period_ns(&route->mode)};
	uint64_t sequence;

	if (drmCrtcGetSequence(drm->card->fd, route->crtc, &sequence, &rhythm.vblank_ns) != 0)
		rhythm.vblank_ns = 0;
	return rhythm;
}

static void drm_report(const void *self, json_t *report)
{
	const struct drm_output *drm = self;
	const struct scanout *scanout = drm->scanout;

	report_surface(report, &scanout->buffers[0].painter.surface);
	json_object_update_new(report,
			       json_pack("{ss ss ss ss sb sb}", "mode",
					 mode_name(&scanout->route.mode).text, "device",
					 drm->card->path, "driver", drm->card->driver, "connector",
					 drm->screen.name, "atomic", drm->card->atomic,
					 "plane_scales", scanout->plane_scales));
}

const struct backend drm_backend = {
	.open = drm_open,
	.close = drm_close,
	.look = drm_look,
	.subsystem = "drm",
	.release = drm_release,
	.show = drm_show,
	.rhythm = drm_rhythm,
	.report = drm_report,
};
