#include "devices.h"

#include <string.h>

#include "link/board.h"
#include "link/wired.h"
#include "operator_keys.h"

static void on_changed(void *user)
{
	struct devices *devices = user;

	frame_loop_set_attended(devices->frames, display_is_on_desktop(devices->display));
	frame_loop_display_changed(devices->frames);
}

static void on_shown(void *user, uint64_t when_ns)
{
	frame_loop_display_shown(((struct devices *)user)->frames, when_ns);
}

static void on_key(void *user, unsigned code, bool down)
{
	struct devices *devices = user;

	if (!operator_key(devices->loop, devices->frames, &devices->screen, devices->display, code,
			  down))
		controls_key(devices->controls, code, down);
}

static void on_motion(void *user, unsigned code, int amount)
{
	controls_motion(((struct devices *)user)->controls, code, amount);
}

static void on_pointer(void *user, double x, double y, bool down)
{
	controls_pointer(((struct devices *)user)->controls, x, y, down);
}

static void on_closed(void *user)
{
	sd_event_exit(((struct devices *)user)->loop, 0);
}

static void on_console(void *user, bool wanted)
{
	struct devices *devices = user;

	/* On the way out there is no picture to come back to. */
	if (devices->display && sd_event_get_state(devices->loop) != SD_EVENT_FINISHED)
		display_suspend(devices->display, wanted);
}

static void on_toggle_pointer_capture(void *user)
{
	display_toggle_pointer_capture(((struct devices *)user)->display);
}

static void on_present(void *user, const struct controls_present *present)
{
	struct devices *devices = user;

	memcpy(&devices->present, present, sizeof(*present));
	frame_loop_display_changed(devices->frames);
}

static struct screen_geometry on_geometry(void *user)
{
	const struct devices *devices = user;
	struct screen_geometry geometry =
		screen_layout_geometry(&devices->screen, devices->display);

	/* Nobody can see the placard on a dark screen, so a tap anywhere wakes it. */
	if (!kiosk_screen_is_on(frame_loop_kiosk(devices->frames)))
		geometry.placard = (struct rect){0, 0, geometry.width, geometry.height};
	return geometry;
}

static int start_display(struct devices *devices, struct problem *problem)
{
	struct display_listener listener = {
		.changed = on_changed,
		.shown = on_shown,
		.key = on_key,
		.motion = on_motion,
		.pointer = on_pointer,
		.closed = on_closed,
		.user = devices,
	};
	struct display_settings settings = devices->config->display;

	settings.layout = devices->screen.is_exhibit ? LAYOUT_EXHIBIT : LAYOUT_CHIP;
	settings.mode.needs_room = devices->screen.needs_room;
	devices->timing = devices->frames->kiosk->display_timing;

	int error = display_new(devices->loop, &settings, devices->timing, &listener,
				&devices->display, problem);

	if (error < 0)
		return error;
	frame_loop_set_attended(devices->frames, display_is_on_desktop(devices->display));
	display_set_power(devices->display, kiosk_screen_is_on(devices->frames->kiosk));
	frame_loop_display_replaced(devices->frames);
	return 0;
}

static int start_devices(struct devices *devices)
{
	const struct config *config = devices->config;
	struct controls_host host = {
		.commands = frame_loop_sink(devices->frames),
		.console = on_console,
		.toggle_pointer_capture = on_toggle_pointer_capture,
		.present = on_present,
		.geometry = on_geometry,
		.user = devices,
		.started_ns = devices->started_ns,
		.has_keyboard = display_is_on_desktop(devices->display),
	};
	int error = 0;

	if (!devices->controls) {
		error = controls_new(devices->loop, &config->controls, &host, &devices->controls);
		devices->covers_console = false;
	}
	if (error == 0 && !devices->spi_in)
		error = spi_in_new(devices->loop, &config->spi, frame_loop_sink(devices->frames),
				   &devices->spi_in);
	if (error == 0 && !devices->wired)
		error = wired_new(devices->loop, &config->chip, &devices->wired);
	if (error == 0 && !devices->board)
		error = board_new(devices->loop, config->chip.board, &devices->board);
	return error;
}

int devices_start(struct devices *devices, struct problem *problem)
{
	screen_layout_configure(&devices->screen);

	int error = devices->display ? 0 : start_display(devices, problem);
	if (error < 0)
		return error;
	error = start_devices(devices);
	if (error < 0)
		return problem_set(problem, error, "cannot watch for devices: %s",
				   strerror(-error));
	devices_follow(devices, devices->frames->kiosk);
	frame_loop_display_changed(devices->frames);
	return 0;
}

#define CHANGES(section) (!next || BYTES_DIFFER(devices->config->section, next->section))

/* The display goes last, as the others still send commands. */
void devices_stop(struct devices *devices, const struct config *next)
{
	bool new_display = CHANGES(display);

	if (CHANGES(chip)) {
		board_free(devices->board);
		wired_free(devices->wired);
		devices->board = NULL;
		devices->wired = NULL;
	}
	if (CHANGES(spi)) {
		spi_in_free(devices->spi_in);
		devices->spi_in = NULL;
	}
	/* A new display must not inherit keys that the old one left held. */
	if (new_display || CHANGES(controls)) {
		controls_free(devices->controls);
		devices->controls = NULL;
	}
	if (new_display) {
		display_free(devices->display);
		devices->display = NULL;
	} else if (!devices->controls) {
		on_console(devices, false); /* or nothing would end a visit to the console */
	}
	if (!next)
		screen_layout_finish(&devices->screen);
}

enum display_show_result devices_show(struct devices *devices, struct kiosk *kiosk)
{
	struct layout layout = screen_layout_compose(&devices->screen, devices->display, kiosk);

	display_set_needs_room(devices->display, devices->screen.needs_room);
	display_set_power(devices->display, kiosk_screen_is_on(kiosk));
	if (devices->timing != kiosk->display_timing) {
		devices->timing = kiosk->display_timing;
		display_set_timing(devices->display, devices->timing);
	}
	return display_show(devices->display, &layout);
}

void devices_follow(struct devices *devices, const struct kiosk *kiosk)
{
	const struct stage *stage = &kiosk->stage;
	struct link_view view = {
		.registers = stage->raybox.registers,
		.debug = stage->inputs.ui_in & RAYBOX_UI_DEBUG,
		.in_reset = !stage->inputs.rst_n,
	};

	wired_show(devices->wired, &view);
	board_show(devices->board, &view);
	if (devices->covers_console != display_covers_console(devices->display)) {
		devices->covers_console = !devices->covers_console;
		controls_set_covering_console(devices->controls, devices->covers_console);
	}
}

json_t *devices_report(const struct devices *devices)
{
	json_t *report = json_object();

	display_report(devices->display, report);
	controls_report(devices->controls, report);
	spi_in_report(devices->spi_in, report);
	wired_report(devices->wired, report);
	board_report(devices->board, report);
	return report;
}
