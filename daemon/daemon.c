#include "daemon.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <systemd/sd-daemon.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/timer.h"
#include "config/mistakes.h"
#include "control/server.h"
#include "devices.h"
#include "kiosk/recorder.h"
#include "opening_hours.h"
#include "video/painter.h"

struct daemon {
	const struct options *options;
	struct config *config;
	sd_event *loop;
	sd_event_source *frame_timer;
	struct server *server;
	struct frame_loop frames;
	struct devices devices;
	struct opening_hours hours;
	struct recorder recorder;
	int recording_clients;
	char service_status[512]; /* as systemd was last told */
};

/* The line that `systemctl status` shows. Outside a service, sd_notify() does nothing. */
static void update_service_status(struct daemon *daemon)
{
	const struct kiosk *kiosk = daemon->frames.kiosk;
	const struct device_state *display = display_state(daemon->devices.display);
	char line[sizeof(daemon->service_status)];

	snprintf(line, sizeof(line), "STATUS=%s, driven by the %s; %s: %s",
		 kiosk->stage.scene.name.text, kiosk_driver_name(kiosk),
		 display->presence == PRESENCE_PRESENT ? "display" : "no picture", display->detail);
	if (strcmp(line, daemon->service_status) == 0)
		return;
	memcpy(daemon->service_status, line, sizeof(line));
	sd_notify(0, line);
}

static void announce_ready(struct daemon *daemon)
{
	update_service_status(daemon);
	sd_notify(0, "READY=1");
}

/* What the frame loop asks for. */

static uint64_t on_now(void *user)
{
	return clock_now_ns();
}

static void on_wake_at(void *user, uint64_t when_ns)
{
	struct daemon *daemon = user;

	if (when_ns == KIOSK_FOREVER)
		timer_stop(daemon->frame_timer);
	else
		timer_start_at(daemon->frame_timer, when_ns);
}

static struct display_refresh on_refresh(void *user)
{
	return display_refresh(((struct daemon *)user)->devices.display);
}

static enum display_show_result on_show(void *user, struct kiosk *kiosk)
{
	return devices_show(&((struct daemon *)user)->devices, kiosk);
}

static void on_frame_ran(void *user, const struct kiosk *kiosk)
{
	struct daemon *daemon = user;

	devices_follow(&daemon->devices, kiosk);
	update_service_status(daemon);
	if (daemon->recording_clients > 0)
		recorder_add_frame(&daemon->recorder, kiosk);
}

static void on_shown(void *user, uint64_t generation)
{
	server_frame_shown(((struct daemon *)user)->server, generation);
}

static void on_vblank(void *user, uint64_t frame, uint64_t when_ns)
{
	server_vblank(((struct daemon *)user)->server, frame, when_ns);
}

static int on_frame_timer(sd_event_source *timer, uint64_t due_us, void *user)
{
	struct daemon *daemon = user;

	return frame_loop_run(&daemon->frames) ? 0 : sd_event_exit(daemon->loop, 0);
}

/* What the socket asks for. */

static json_t *on_status(void *user)
{
	struct daemon *daemon = user;
	json_t *status = kiosk_report(frame_loop_kiosk(&daemon->frames));
	const struct config_mistakes *mistakes = &daemon->config->mistakes;
	json_t *lines = json_array(), *devices = devices_report(&daemon->devices);

	for (int i = 0; i < mistakes->count; i++)
		json_array_append_new(lines, json_string(mistakes->lines[i]));
	json_object_set_new(status, "mistakes", lines);
	json_object_set_new(status, "socket", json_string(server_path(daemon->server)));
	device_state_report(&daemon->hours.state, devices);
	json_object_set_new(status, "devices", devices);
	return status;
}

static struct screenshot picture_screenshot(struct stage *stage, enum screenshot_kind kind)
{
	static _Alignas(64) uint8_t turned[VGA_PIXELS];
	bool turns = kind == SCREENSHOT_UPRIGHT && stage_picture(stage).type->sideways;
	struct canvas *canvas = stage_screenshot(stage);
	enum colour_order order = stage_colour_order(stage);

	if (!turns)
		return (struct screenshot){(uint8_t *)canvas, VGA_WIDTH, VGA_HEIGHT, order};

	struct picture picture = picture_of_canvas(canvas, true, 0);
	paint(&(struct surface){turned, VGA_HEIGHT, VGA_HEIGHT, VGA_WIDTH, PIXEL_COLOUR},
	      (struct orientation){.upright = true}, &picture);
	return (struct screenshot){turned, VGA_HEIGHT, VGA_WIDTH, order};
}

static struct screenshot on_screenshot(void *user, enum screenshot_kind kind)
{
	struct devices *devices = &((struct daemon *)user)->devices;
	struct kiosk *kiosk = frame_loop_kiosk(devices->frames);

	/* Laying out the screen again gives back the memory that this takes. */
	frame_loop_display_changed(devices->frames);
	if (kind != SCREENSHOT_SCREEN)
		return picture_screenshot(&kiosk->stage, kind);

	const struct surface *screen =
		screen_layout_capture(&devices->screen, devices->display, kiosk, false);
	return (struct screenshot){screen->pixels, screen->width, screen->height, ORDER_BBGGRR};
}

static uint64_t on_sync(void *user)
{
	return frame_loop_sync(&((struct daemon *)user)->frames);
}

static void on_recorded(void *user, const char *line)
{
	server_publish(((struct daemon *)user)->server, STREAM_RECORD, line);
}

static void on_subscribed(void *user, enum stream stream, int listeners)
{
	struct daemon *daemon = user;

	if (stream == STREAM_VBLANKS && daemon->frames.watched != (listeners > 0))
		frame_loop_set_watched(&daemon->frames, listeners > 0);
	if (stream != STREAM_RECORD)
		return;
	/* A newcomer needs all that is set, which the next frame then gives to everyone. */
	if (listeners > daemon->recording_clients) {
		daemon->recorder = (struct recorder){.print = on_recorded, .user = daemon};
		frame_loop_sync(&daemon->frames);
	}
	daemon->recording_clients = listeners;
}

static int use_config(struct daemon *daemon, const struct config *next, struct problem *problem)
{
	frame_loop_configure(&daemon->frames, &next->kiosk, &next->animations);
	/* All stop before any starts, as a GPIO line may be moving from one to another. */
	devices_stop(&daemon->devices, next);
	memcpy(daemon->config, next, sizeof(*next));
	opening_hours_check(&daemon->hours);
	return devices_start(&daemon->devices, problem);
}

static int reload(struct daemon *daemon, struct problem *problem)
{
	struct config running, next;
	struct problem fatal;
	int error = config_reload(&next, &daemon->options->config, problem);

	if (error < 0)
		return error;
	memcpy(&running, daemon->config, sizeof(running));
	error = use_config(daemon, &next, problem);
	if (error < 0 && use_config(daemon, &running, &fatal) < 0) {
		log_error("%s", fatal.text);
		/* With a device missing nothing can go on, and systemd starts afresh. */
		devices_stop(&daemon->devices, NULL);
		exit(EXIT_FAILURE);
	}
	return error;
}

static int on_reload(void *user, struct problem *problem)
{
	sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, clock_now_ns() / NS_PER_US);

	const struct devices *devices = &((struct daemon *)user)->devices;
	json_t *before = devices_report(devices);
	int error = reload(user, problem);
	json_t *after = devices_report(devices);

	device_state_post_switched_off(before, after);
	json_decref(before);
	json_decref(after);
	if (error == 0)
		log_info("configuration reloaded");
	else
		log_error("keeping the running configuration: %s", problem->text);
	announce_ready(user);
	return error;
}

static int on_hangup(sd_event_source *source, const struct signalfd_siginfo *signal, void *user)
{
	struct problem logged;

	on_reload(user, &logged);
	return 0;
}

static int start_loop(struct daemon *daemon)
{
	sigset_t handled;

	/* Threads inherit the mask, so only the loop sees these. */
	sigemptyset(&handled);
	sigaddset(&handled, SIGINT);
	sigaddset(&handled, SIGTERM);
	sigaddset(&handled, SIGHUP);
	sigprocmask(SIG_BLOCK, &handled, NULL);
	signal(SIGPIPE, SIG_IGN);

	int error = sd_event_default(&daemon->loop);
	/* With no handler, a signal ends the loop. */
	if (error >= 0)
		error = sd_event_add_signal(daemon->loop, NULL, SIGINT, NULL, NULL);
	if (error >= 0)
		error = sd_event_add_signal(daemon->loop, NULL, SIGTERM, NULL, NULL);
	if (error >= 0)
		error = sd_event_add_signal(daemon->loop, NULL, SIGHUP, on_hangup, daemon);
	if (error >= 0)
		error = timer_new(daemon->loop, on_frame_timer, daemon, &daemon->frame_timer);
	/* Ahead of all else, so that no flood costs a frame. The pacer leaves the rest its turn. */
	if (error >= 0)
		error = sd_event_source_set_priority(daemon->frame_timer,
						     SD_EVENT_PRIORITY_IMPORTANT);
	if (error >= 0)
		error = opening_hours_start(&daemon->hours, daemon->loop);
	return error >= 0 ? sd_event_set_watchdog(daemon->loop, true) : error;
}

static int loop_failed(int error, struct problem *problem)
{
	return problem_set(problem, error, "the event loop failed: %s", strerror(-error));
}

/*
 * Absent hardware is only a state, but a window or a terminal that is asked for must be there.
 * The service has neither, and would otherwise be restarted for ever with nothing on the screen.
 */
static int start_devices(struct daemon *daemon, struct problem *problem)
{
	struct config *config = daemon->config;
	int error = devices_start(&daemon->devices, problem);

	if (error == 0 || !daemon->options->config.lenient || daemon->devices.display)
		return error;
	problem_set(problem, error, "using output = auto, because %s", problem->text);
	mistakes_keep_line(&config->mistakes, problem->text);
	config->display.output = OUTPUT_AUTO;
	return devices_start(&daemon->devices, problem);
}

static int start(struct daemon *daemon, struct problem *problem)
{
	struct server_host host = {
		.commands = frame_loop_sink(&daemon->frames),
		.status = on_status,
		.screenshot = on_screenshot,
		.sync = on_sync,
		.subscribed = on_subscribed,
		.reload = on_reload,
		.user = daemon,
	};
	int error = start_loop(daemon);

	if (error < 0)
		return loop_failed(error, problem);
	daemon->devices = (struct devices){
		.loop = daemon->loop,
		.config = daemon->config,
		.frames = &daemon->frames,
		.started_ns = clock_now_ns(),
		.screen = {daemon->config, &daemon->devices.present,
			   .has_scene_option = daemon->options->scene.text[0]},
	};
	/* The socket comes before the devices, so that a second daemon disturbs none of them. */
	error = server_new(daemon->loop, daemon->options->socket, &host, &daemon->server, problem);
	if (error == 0)
		error = start_devices(daemon, problem);
	if (error < 0)
		return error;
	frame_loop_start(&daemon->frames);
	log_info("listening on %s", server_path(daemon->server));
	announce_ready(daemon);
	return 0;
}

int daemon_run(const struct options *options, struct config *config, struct kiosk *kiosk,
	       struct problem *problem)
{
	struct daemon daemon = {
		.options = options,
		.config = config,
		.hours = {.settings = &config->kiosk, .frames = &daemon.frames},
		.frames =
			{
				.host = {on_now, on_wake_at, on_refresh, on_show, on_frame_ran,
					 on_shown, on_vblank, &daemon},
				.kiosk = kiosk,
				.frame_limit = options->frames,
			},
	};
	int error = start(&daemon, problem);

	if (error == 0 && (error = sd_event_loop(daemon.loop)) < 0)
		loop_failed(error, problem);
	sd_notify(0, "STOPPING=1");
	frame_loop_stop(&daemon.frames);
	server_free(daemon.server);
	devices_stop(&daemon.devices, NULL);
	opening_hours_stop(&daemon.hours);
	sd_event_source_disable_unref(daemon.frame_timer);
	sd_event_unref(daemon.loop);
	return error;
}
