/*
 * Keeps the best output that works in use. An explicit choice has one candidate. So has `auto` once
 * it finds a desktop or a terminal; otherwise it has drm and, for as long as that is dark, fbdev.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/hotplug.h"
#include "base/log.h"
#include "display/backend.h"
#include "display/terminal/tty.h"

static const struct backend *const backends[OUTPUTS] = {
	[OUTPUT_DRM] = &drm_backend,       [OUTPUT_FBDEV] = &fbdev_backend,
	[OUTPUT_WINDOW] = &window_backend, [OUTPUT_TERMINAL] = &terminal_backend,
	[OUTPUT_NONE] = &none_backend,
};

struct candidate {
	struct display *display;
	enum display_output output;
	const struct backend *backend;
	void *self;
	struct hotplug *hotplug;
	bool awake; /* no better one is lit, and `finding` is this one's latest */
	struct finding finding;
};

struct display {
	struct display_host host;
	struct candidate candidates[2]; /* the best first */
	int count;
	struct candidate *lit;
	bool away;
	struct device_state state;
};

static void candidate_look(struct candidate *candidate, bool routine)
{
	candidate->awake = true;
	candidate->finding = (struct finding){0};
	candidate->backend->look(candidate->self, routine, &candidate->finding);
	if (candidate->hotplug)
		hotplug_keep_trying(candidate->hotplug, candidate->finding.keep_trying);
}

static void candidate_rest(struct candidate *candidate)
{
	if (!candidate->awake)
		return;
	candidate->awake = false;
	candidate->finding = (struct finding){0};
	candidate->backend->release(candidate->self);
	hotplug_keep_trying(candidate->hotplug, false);
}

/* A framebuffer that is there but unusable says more than a card that is not there. */
static const struct finding *reason_for_darkness(const struct display *display)
{
	const struct finding *best = &display->candidates[0].finding;
	const struct finding *last = &display->candidates[display->count - 1].finding;

	return last->presence > best->presence ? last : best;
}

static void publish_state(struct display *display)
{
	const struct candidate *lit = display->lit;
	const struct finding *finding = lit ? &lit->finding : reason_for_darkness(display);

	if (display->away)
		device_state_set(&display->state, PRESENCE_OFF, "left to the text console for now");
	else if (lit)
		device_state_set(&display->state, finding->presence, "%s, %s",
				 display_output_names[lit->output], finding->detail.text);
	else
		device_state_set(
			&display->state, finding->presence,
			"%.220s; the chip runs, and `beamctl screenshot FILE.png` shows it",
			finding->detail.text);
}

static void settle(struct display *display)
{
	struct candidate *lit = NULL;

	for (int i = 0; i < display->count; i++) {
		struct candidate *candidate = &display->candidates[i];

		if (lit || display->away)
			candidate_rest(candidate);
		else if (!candidate->awake)
			candidate_look(candidate, false);
		if (finding_is_lit(&candidate->finding))
			lit = candidate;
	}
	if (lit != display->lit)
		host_announce(&display->host, NEWS_CHANGED);
	display->lit = lit;
	publish_state(display);
}

static void look_again(struct candidate *candidate, bool routine)
{
	if (!candidate->awake)
		return;

	bool covered = candidate->finding.covers_console;
	candidate_look(candidate, routine);
	if (covered != candidate->finding.covers_console)
		host_announce(&candidate->display->host, NEWS_CHANGED);
	settle(candidate->display);
}

static void on_hotplug(void *user, sd_device *device)
{
	look_again(user, !device);
}

/* One piece of news a turn of the loop, as the listener may free the display. */
static int on_news(sd_event_source *source, void *user)
{
	struct display *display = user;
	struct display_host *host = &display->host;
	unsigned first = host->news & -host->news;

	host->news &= ~first;
	if (host->news)
		sd_event_source_set_enabled(source, SD_EVENT_ONESHOT);
	if (first == NEWS_LOOK && display->lit)
		look_again(display->lit, false);
	else if (first == NEWS_SHOWN)
		host->listener.shown(host->listener.user, host->shown_ns);
	else if (first == NEWS_CHANGED)
		host->listener.changed(host->listener.user);
	else if (first == NEWS_CLOSED)
		host->listener.closed(host->listener.user);
	return 0;
}

static void drop_candidates(struct display *display)
{
	while (display->count > 0) {
		struct candidate *candidate = &display->candidates[--display->count];

		hotplug_free(candidate->hotplug);
		candidate->backend->close(candidate->self);
	}
}

static int add_candidate(struct display *display, enum display_output output,
			 struct problem *problem)
{
	struct candidate *candidate = &display->candidates[display->count];
	const struct backend *backend = backends[output];

	*candidate = (struct candidate){.display = display, .output = output, .backend = backend};
	int error = backend->open(&display->host, &candidate->self, problem);
	if (error < 0)
		return error;
	display->count++;
	if (!backend->subsystem)
		return 0;
	return hotplug_new(display->host.loop, backend->subsystem, on_hotplug, candidate,
			   &candidate->hotplug);
}

static bool try_desktop(struct display *display)
{
	const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
	struct problem problem = {"out of memory"};

	if (!(x11 && *x11) && !(wayland && *wayland))
		return false;
	if (add_candidate(display, OUTPUT_WINDOW, &problem) == 0)
		return true;
	log_info("no window: %s", problem.text);
	return false;
}

static int choose_candidates(struct display *display, struct problem *problem)
{
	struct candidate *drm = &display->candidates[0];

	if (try_desktop(display))
		return 0;

	int error = add_candidate(display, OUTPUT_DRM, problem);
	if (error < 0)
		return error;
	candidate_look(drm, false);
	if (finding_is_lit(&drm->finding) || !tty_is_a_session())
		return add_candidate(display, OUTPUT_FBDEV, problem);
	log_info("no drm: %s", drm->finding.detail.text);
	drop_candidates(display);
	return add_candidate(display, OUTPUT_TERMINAL, problem);
}

static int start(struct display *display, struct problem *problem)
{
	struct display_host *host = &display->host;
	int error = sd_event_add_defer(host->loop, &host->herald, on_news, display);

	if (error < 0)
		return error;
	if (host->settings.output == OUTPUT_AUTO)
		return choose_candidates(display, problem);
	return add_candidate(display, host->settings.output, problem);
}

int display_new_under(const char *root, sd_event *loop, const struct display_settings *settings,
		      const struct vga_timing *timing, const struct display_listener *listener,
		      struct display **result, struct problem *problem)
{
	struct display *display = calloc(1, sizeof(*display));
	int error = -ENOMEM;

	problem->text[0] = '\0';
	if (display) {
		display->state.name = "display";
		display->host = (struct display_host){.loop = loop,
						      .root = root,
						      .settings = *settings,
						      .timing = timing,
						      .listener = *listener};
		error = start(display, problem);
	}
	if (error < 0) {
		display_free(display);
		if (!problem->text[0])
			problem_set(problem, error, "cannot start the display: %s",
				    strerror(-error));
		return error;
	}
	settle(display);
	*result = display;
	return 0;
}

int display_new(sd_event *loop, const struct display_settings *settings,
		const struct vga_timing *timing, const struct display_listener *listener,
		struct display **result, struct problem *problem)
{
	return display_new_under("", loop, settings, timing, listener, result, problem);
}

void display_free(struct display *display)
{
	if (!display)
		return;
	drop_candidates(display);
	sd_event_source_disable_unref(display->host.herald);
	free(display);
}

void display_set_timing(struct display *display, const struct vga_timing *timing)
{
	if (timing == display->host.timing)
		return;
	display->host.timing = timing;
	if (display->lit)
		look_again(display->lit, true);
}

struct display_rhythm display_rhythm(struct display *display)
{
	struct candidate *lit = display->lit;

	if (!lit || !lit->backend->rhythm)
		return (struct display_rhythm){0};
	return lit->backend->rhythm(lit->self);
}

enum display_show_result display_show(struct display *display, const struct picture *picture)
{
	return display->lit ? display->lit->backend->show(display->lit->self, picture) : SHOW_DONE;
}

bool display_covers_console(const struct display *display)
{
	for (int i = 0; i < display->count; i++)
		if (display->candidates[i].finding.covers_console)
			return true;
	return false;
}

void display_step_aside(struct display *display, bool away)
{
	if (!display->candidates[0].backend->release || away == display->away)
		return;
	display->away = away;
	host_announce(&display->host, NEWS_CHANGED);
	settle(display);
}

void display_toggle_pointer_capture(struct display *display)
{
	if (display->lit && display->lit->backend->toggle_pointer_capture)
		display->lit->backend->toggle_pointer_capture(display->lit->self);
}

const struct device_state *display_state(const struct display *display)
{
	return &display->state;
}

void display_report(const struct display *display, json_t *devices)
{
	const struct display_host *host = &display->host;
	const struct candidate *lit = display->lit;
	enum display_output output = lit ? lit->output : host->settings.output;
	json_t *report = device_state_report(&display->state, devices);

	json_object_update_new(
		report,
		json_pack("{ss sn sI sI sI sI}", "output",
			  display_output_names[output == OUTPUT_AUTO ? OUTPUT_NONE : output],
			  "mode", "flips", (json_int_t)host->flips, "mode_sets",
			  (json_int_t)host->mode_sets, "refused_flips",
			  (json_int_t)host->refused_flips, "lost_flips",
			  (json_int_t)host->lost_flips));
	if (lit && lit->backend->report)
		lit->backend->report(lit->self, report);
}
