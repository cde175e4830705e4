/*
 * Chooses the output. One that is named is the only one tried. `auto` takes a window or a terminal
 * if it finds one; otherwise it keeps drm, and uses fbdev for as long as drm has no screen.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/hotplug.h"
#include "base/log.h"
#include "display/output.h"
#include "display/terminal/tty.h"

struct display {
	struct display_host host;  /* first, so that an output's host leads back here */
	struct output *outputs[2]; /* the best first */
	int count;
	struct output *active; /* the one that shows pictures, or NULL */
	bool suspended;
	struct device_state state;
};

static void none_probe(void *self, bool routine, struct probe_result *result)
{
	problem_set(&result->detail, 0, "the output is none");
}

static const struct backend none_backend = {.size = sizeof(struct output), .probe = none_probe};

static const struct backend *const backends[OUTPUTS] = {
	[OUTPUT_DRM] = &drm_backend,           [OUTPUT_FBDEV] = &fbdev_backend,
	[OUTPUT_TERMINAL] = &terminal_backend, [OUTPUT_NONE] = &none_backend,
	[OUTPUT_WINDOW] = &window_backend,
};

static bool has_screen(const struct output *output)
{
	return output->probed.presence >= PRESENCE_UNKNOWN;
}

static void probe(struct output *output, bool routine)
{
	bool covered = output->probed.covers_console;

	output->enabled = true;
	output->probed = (struct probe_result){0};
	backends[output->kind]->probe(output, routine, &output->probed);
	if (output->hotplug)
		hotplug_keep_trying(output->hotplug, output->probed.keep_trying);
	if (covered != output->probed.covers_console)
		host_notify(output->host, NOTIFY_CHANGED);
}

static void disable(struct output *output)
{
	if (!output->enabled)
		return;
	output->enabled = false;
	output->probed = (struct probe_result){0};
	backends[output->kind]->close(output);
	hotplug_keep_trying(output->hotplug, false);
}

static void update_state(struct display *display)
{
	const struct output *active = display->active;
	const struct probe_result *first = &display->outputs[0]->probed;
	const struct probe_result *last = &display->outputs[display->count - 1]->probed;
	/* A framebuffer that is there but unusable says more than a card that is not there. */
	const struct probe_result *cause = last->presence > first->presence ? last : first;

	if (display->suspended)
		device_state_set(&display->state, PRESENCE_OFF, "left to the text console for now");
	else if (display->host.switched_off)
		device_state_set(&display->state, PRESENCE_OFF, "the screen is switched off");
	else if (active)
		device_state_set(&display->state, active->probed.presence, "%s, %s",
				 display_output_names[active->kind], active->probed.detail.text);
	else
		device_state_set(
			&display->state, cause->presence,
			"%.220s; the chip runs, and `beamctl screenshot FILE.png` shows it",
			cause->detail.text);
}

static void choose_active(struct display *display)
{
	struct output *active = NULL;

	for (int i = 0; i < display->count; i++) {
		struct output *output = display->outputs[i];

		if (active || display->suspended)
			disable(output);
		else if (!output->enabled)
			probe(output, false);
		if (has_screen(output))
			active = output;
	}
	if (active != display->active)
		host_notify(&display->host, NOTIFY_CHANGED);
	display->active = active;
	update_state(display);
}

static void probe_all(struct display *display, bool routine)
{
	for (int i = 0; i < display->count; i++)
		if (display->outputs[i]->enabled)
			probe(display->outputs[i], routine);
	choose_active(display);
}

static void on_hotplug(void *user, sd_device *device)
{
	struct output *output = user;

	if (!output->enabled)
		return;
	probe(output, !device);
	choose_active((struct display *)output->host);
}

/* It delivers one notification in each turn of the loop, as the listener may free the display. */
static int on_notification(sd_event_source *source, void *user)
{
	struct display *display = user;
	struct display_host *host = &display->host;
	unsigned first = host->notifications & -host->notifications;

	host->notifications &= ~first;
	if (host->notifications)
		sd_event_source_set_enabled(source, SD_EVENT_ONESHOT);
	if (first == NOTIFY_CHANGED && host->switched_off && display->active)
		backends[display->active->kind]->show(display->active, NULL);
	if (first == NOTIFY_PROBE)
		probe_all(display, false);
	else if (first == NOTIFY_SHOWN)
		host->listener.shown(host->listener.user, host->shown_ns);
	else if (first == NOTIFY_CHANGED)
		host->listener.changed(host->listener.user);
	else if (first == NOTIFY_CLOSED)
		host->listener.closed(host->listener.user);
	return 0;
}

static void remove_outputs(struct display *display)
{
	while (display->count > 0) {
		struct output *output = display->outputs[--display->count];

		hotplug_free(output->hotplug);
		if (backends[output->kind]->close)
			backends[output->kind]->close(output);
		free(output);
	}
}

/* On failure, call remove_outputs(). */
static int add_output(struct display *display, enum display_output kind, struct problem *problem)
{
	struct display_host *host = &display->host;
	const struct backend *backend = backends[kind];
	struct output *output = calloc(1, backend->size);

	if (!output)
		return -ENOMEM;
	display->outputs[display->count++] = output;
	output->kind = kind;
	output->host = host;
	if (backend->subsystem)
		return hotplug_new(host->loop, backend->subsystem, on_hotplug, output,
				   &output->hotplug);
	return backend->open ? backend->open(output, problem) : 0;
}

static bool try_window(struct display *display)
{
	const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
	struct problem problem = {"out of memory"};

	if (!(x11 && *x11) && !(wayland && *wayland))
		return false;
	if (add_output(display, OUTPUT_WINDOW, &problem) == 0)
		return true;
	log_info("no window: %s", problem.text);
	remove_outputs(display);
	return false;
}

static int add_outputs(struct display *display, struct problem *problem)
{
	if (display->host.settings.output != OUTPUT_AUTO)
		return add_output(display, display->host.settings.output, problem);
	if (try_window(display))
		return 0;

	int error = add_output(display, OUTPUT_DRM, problem);
	if (error < 0)
		return error;
	probe(display->outputs[0], false);
	if (has_screen(display->outputs[0]) || display->outputs[0]->probed.unfinished ||
	    !tty_is_interactive())
		return add_output(display, OUTPUT_FBDEV, problem);
	log_info("no drm: %s", display->outputs[0]->probed.detail.text);
	remove_outputs(display);
	return add_output(display, OUTPUT_TERMINAL, problem);
}

int display_new_under(const char *root, sd_event *loop, const struct display_settings *settings,
		      const struct vga_timing *timing, const struct display_listener *listener,
		      struct display **result, struct problem *problem)
{
	struct display *display = calloc(1, sizeof(*display));

	problem_set(problem, 0, "cannot start the display: out of memory or file descriptors");
	if (!display)
		return -ENOMEM;
	display->state.name = "display";
	display->host = (struct display_host){.loop = loop,
					      .root = root,
					      .settings = *settings,
					      .timing = timing,
					      .listener = *listener};

	int error = sd_event_add_defer(loop, &display->host.defer_source, on_notification, display);
	if (error >= 0)
		error = add_outputs(display, problem);
	if (error < 0) {
		display_free(display);
		return error;
	}
	choose_active(display);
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
	remove_outputs(display);
	sd_event_source_disable_unref(display->host.defer_source);
	free(display);
}

void display_set_timing(struct display *display, const struct vga_timing *timing)
{
	if (timing == display->host.timing)
		return;
	display->host.timing = timing;
	probe_all(display, true);
}

void display_set_needs_room(struct display *display, bool needs_room)
{
	if (needs_room == display->host.settings.mode.needs_room)
		return;
	display->host.settings.mode.needs_room = needs_room;
	probe_all(display, true);
}

void display_set_power(struct display *display, bool on)
{
	if (on != display->host.switched_off)
		return;
	display->host.switched_off = !on;
	host_notify(&display->host, NOTIFY_CHANGED);
	probe_all(display, true);
}

struct rect display_size(const struct display *display)
{
	const struct surface *screen = display->active ? display->active->screen : NULL;
	int width = screen ? screen->width : VGA_WIDTH,
	    height = screen ? screen->height : VGA_HEIGHT;

	if (display->host.settings.quarter_turns % 2)
		return (struct rect){0, 0, height, width};
	return (struct rect){0, 0, width, height};
}

enum display_output display_active_output(const struct display *display)
{
	return display->active ? display->active->kind : OUTPUT_NONE;
}

/* With no active output this is the backend that does nothing. */
static const struct backend *active_backend(const struct display *display)
{
	return backends[display_active_output(display)];
}

struct display_refresh display_refresh(struct display *display)
{
	const struct backend *backend = active_backend(display);

	return backend->refresh ? backend->refresh(display->active) : (struct display_refresh){0};
}

enum display_show_result display_show(struct display *display, const struct layout *layout)
{
	const struct backend *backend = active_backend(display);

	if (!backend->show || display->host.switched_off)
		return SHOW_DONE;
	return backend->show(display->active, layout);
}

bool display_covers_console(const struct display *display)
{
	return display->outputs[0]->probed.covers_console ||
	       display->outputs[display->count - 1]->probed.covers_console;
}

void display_suspend(struct display *display, bool suspended)
{
	if (!display->outputs[0]->hotplug || suspended == display->suspended)
		return;
	display->suspended = suspended;
	host_notify(&display->host, NOTIFY_CHANGED);
	choose_active(display);
}

void display_toggle_pointer_capture(struct display *display)
{
	if (active_backend(display)->toggle_pointer_capture)
		active_backend(display)->toggle_pointer_capture(display->active);
}

const struct device_state *display_state(const struct display *display)
{
	return &display->state;
}

void display_report(const struct display *display, json_t *devices)
{
	static const char *const formats[] = {
		[PIXEL_COLOUR] = "text",       [PIXEL_RGB565] = "RGB565",
		[PIXEL_XRGB4444] = "XRGB4444", [PIXEL_XRGB8888] = "XRGB8888",
		[PIXEL_XBGR8888] = "XBGR8888",
	};
	const struct display_host *host = &display->host;
	const struct output *active = display->active;
	const struct surface *screen = active ? active->screen : NULL;
	enum display_output kind = active ? active->kind : host->settings.output;
	json_t *report = device_state_report(&display->state, devices);

	json_object_update_new(
		report,
		json_pack("{ss so? ss* sI sI sI sI}", "output",
			  display_output_names[kind == OUTPUT_AUTO ? OUTPUT_NONE : kind], "mode",
			  screen ? json_sprintf("%dx%d", screen->width, screen->height) : NULL,
			  "format", screen ? formats[screen->format] : NULL, "flips",
			  (json_int_t)host->flips, "mode_sets", (json_int_t)host->mode_sets,
			  "refused_flips", (json_int_t)host->refused_flips, "lost_flips",
			  (json_int_t)host->lost_flips));
	json_object_set_new(report, "power", json_boolean(!host->switched_off));
	if (active)
		active_backend(display)->report(active, report);
}
