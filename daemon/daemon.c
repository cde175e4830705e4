#include "daemon.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "parts.h"
#include "service.h"

static int on_command(void *user, const struct command *command, enum command_origin origin,
		      const char *source, struct problem *problem)
{
	struct daemon *daemon = user;

	frame_loop_catch_up(daemon);

	int error = kiosk_take(&daemon->kiosk, command, origin, source, problem);
	frame_loop_wake(daemon);
	return error;
}

struct command_sink daemon_sink(struct daemon *daemon)
{
	return (struct command_sink){on_command, daemon};
}

static json_t *on_status(void *user)
{
	struct daemon *daemon = user;

	frame_loop_catch_up(daemon);

	json_t *status = kiosk_report(&daemon->kiosk);
	json_object_set_new(status, "socket", json_string(server_path(daemon->server)));
	json_object_set_new(status, "devices", parts_report(daemon));
	return status;
}

static const uint8_t *on_screenshot(void *user, bool *is_nyancat)
{
	return (const uint8_t *)stage_screenshot(&((struct daemon *)user)->kiosk.stage, is_nyancat);
}

static void on_watched(void *user, bool watched)
{
	frame_loop_set_watched(user, watched);
}

static int reload(struct daemon *daemon, struct problem *problem)
{
	struct config running, next;
	struct problem fatal;
	int error = config_reload(&next, &daemon->options->config, problem);

	if (error < 0)
		return error;
	memcpy(&running, &daemon->config, sizeof(running));
	error = parts_reconfigure(daemon, &next, problem);
	if (error < 0 && parts_reconfigure(daemon, &running, &fatal) < 0) {
		log_error("%s", fatal.text);
		/* With a part missing nothing can go on, and systemd starts afresh. */
		parts_stop(daemon);
		exit(EXIT_FAILURE);
	}
	return error;
}

static int on_reload(void *user, struct problem *problem)
{
	struct daemon *daemon = user;

	service_reloading();
	frame_loop_catch_up(daemon);

	int error = reload(daemon, problem);
	if (error == 0)
		log_info("configuration reloaded");
	else
		log_error("keeping the running configuration: %s", problem->text);
	frame_loop_wake(daemon);
	service_ready(daemon);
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
	return error >= 0 ? sd_event_set_watchdog(daemon->loop, true) : error;
}

static int loop_failed(int error, struct problem *problem)
{
	return problem_set(problem, error, "the event loop failed: %s", strerror(-error));
}

static int start(struct daemon *daemon, struct problem *problem)
{
	const struct options *options = daemon->options;
	struct server_host host = {
		.commands = daemon_sink(daemon),
		.status = on_status,
		.screenshot = on_screenshot,
		.sync = frame_loop_sync,
		.watched = on_watched,
		.reload = on_reload,
	};
	int error = start_loop(daemon);

	if (error < 0)
		return loop_failed(error, problem);
	/* The socket comes before the devices, so that a second daemon disturbs none of them. */
	error = server_new(daemon->loop, options->socket, &host, &daemon->server, problem);
	if (error == 0)
		error = parts_start(daemon, problem);
	if (error < 0)
		return error;
	error = frame_loop_start(daemon);
	if (error < 0)
		return loop_failed(error, problem);
	log_info("listening on %s", server_path(daemon->server));
	service_ready(daemon);
	return 0;
}

int daemon_run(struct daemon *daemon, struct problem *problem)
{
	int error = start(daemon, problem);

	if (error == 0 && (error = sd_event_loop(daemon->loop)) < 0)
		loop_failed(error, problem);
	service_stopping();
	frame_loop_stop(daemon);
	server_free(daemon->server);
	parts_stop(daemon);
	sd_event_unref(daemon->loop);
	return error;
}
