#include "parts.h"

#include <string.h>

#include "operator_keys.h"

static void on_key(void *user, unsigned code, bool down)
{
	struct daemon *daemon = user;

	if (!operator_key(daemon, code, down))
		hands_key(daemon->hands, code, down);
}

static void on_motion(void *user, unsigned code, int amount)
{
	hands_motion(((struct daemon *)user)->hands, code, amount);
}

static void on_closed(void *user)
{
	sd_event_exit(((struct daemon *)user)->loop, 0);
}

static void on_console(void *user, bool wanted)
{
	struct daemon *daemon = user;

	/* On the way out there is no picture to come back to. */
	if (daemon->display && sd_event_get_state(daemon->loop) != SD_EVENT_FINISHED)
		display_suspend(daemon->display, wanted);
}

static void on_toggle_pointer_capture(void *user)
{
	display_toggle_pointer_capture(((struct daemon *)user)->display);
}

static int start_display(struct daemon *daemon, struct problem *problem)
{
	struct display_listener listener = {
		.changed = frame_loop_display_changed,
		.shown = frame_loop_display_shown,
		.key = on_key,
		.motion = on_motion,
		.closed = on_closed,
		.user = daemon,
	};
	int error = display_new(daemon->loop, &daemon->config.display, daemon->kiosk.display_timing,
				&listener, &daemon->display, problem);

	if (error == 0)
		frame_loop_display_replaced(daemon);
	return error;
}

static int start_devices(struct daemon *daemon)
{
	const struct config *config = &daemon->config;
	struct hands_host host = {daemon_sink(daemon), on_console, on_toggle_pointer_capture};
	int error = 0;

	if (!daemon->hands) {
		error = hands_new(daemon->loop, &config->hands, &host, &daemon->hands);
		daemon->covers_console = false;
	}
	if (error == 0 && !daemon->spi_in)
		error = spi_in_new(daemon->loop, &config->spi, daemon_sink(daemon),
				   &daemon->spi_in);
	if (error == 0 && !daemon->link)
		error = link_new(daemon->loop, &config->chip, &daemon->link);
	return error;
}

int parts_start(struct daemon *daemon, struct problem *problem)
{
	int error = daemon->display ? 0 : start_display(daemon, problem);

	if (error < 0)
		return error;
	error = start_devices(daemon);
	if (error < 0)
		return problem_set(problem, error, "cannot watch for devices: %s",
				   strerror(-error));
	parts_follow_kiosk(daemon);
	return 0;
}

static bool differs(const void *a, const void *b, size_t size)
{
	return memcmp(a, b, size) != 0;
}

#define CHANGES(section)                                                                           \
	(!next || differs(&daemon->config.section, &next->section, sizeof(next->section)))

/* All of them if there is no `next`. The display goes last, as the others still send commands. */
static void stop_changed(struct daemon *daemon, const struct config *next)
{
	if (CHANGES(chip)) {
		link_free(daemon->link);
		daemon->link = NULL;
	}
	if (CHANGES(spi)) {
		spi_in_free(daemon->spi_in);
		daemon->spi_in = NULL;
	}
	/* A new display must not inherit keys that the old one left held. */
	if (CHANGES(hands) || CHANGES(display)) {
		hands_free(daemon->hands);
		daemon->hands = NULL;
	}
	if (CHANGES(display)) {
		display_free(daemon->display);
		daemon->display = NULL;
	} else if (!daemon->hands) {
		on_console(daemon, false); /* or nothing would end a visit to the console */
	}
}

void parts_stop(struct daemon *daemon)
{
	stop_changed(daemon, NULL);
}

int parts_reconfigure(struct daemon *daemon, const struct config *next, struct problem *problem)
{
	bool kiosk_changes = CHANGES(kiosk) || CHANGES(animations);

	/* All stop before any starts, as a GPIO line may be moving from one to another. */
	stop_changed(daemon, next);
	memcpy(&daemon->config, next, sizeof(*next));
	if (kiosk_changes)
		kiosk_reconfigure(&daemon->kiosk);
	return parts_start(daemon, problem);
}

void parts_follow_kiosk(struct daemon *daemon)
{
	const struct stage *stage = &daemon->kiosk.stage;
	struct link_view view = {
		.registers = stage->raybox.registers,
		.debug = stage->inputs.ui_in & RAYBOX_UI_DEBUG,
		.in_reset = !stage->inputs.rst_n,
	};

	link_show(daemon->link, &view);
	if (daemon->covers_console != display_covers_console(daemon->display)) {
		daemon->covers_console = !daemon->covers_console;
		hands_set_covering_console(daemon->hands, daemon->covers_console);
	}
}

json_t *parts_report(const struct daemon *daemon)
{
	json_t *devices = json_object();

	display_report(daemon->display, devices);
	hands_report(daemon->hands, devices);
	spi_in_report(daemon->spi_in, devices);
	link_report(daemon->link, devices);
	return devices;
}
