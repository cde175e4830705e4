#include "control/server.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/timer.h"
#include "control/connection.h"
#include "control/listener.h"

struct server {
	struct connection_owner owner; /* first, so that a pointer to it is one to the server */
	struct listener listener;
	sd_event_source *arrivals, *retry;
	struct connection *connections[SERVER_CLIENTS_MAX];
	int connection_count;
	bool watched;
};

static void on_connection_changed(struct connection_owner *owner)
{
	struct server *server = (struct server *)owner;
	bool watched = false;

	for (int i = server->connection_count - 1; i >= 0; i--) {
		struct connection *connection = server->connections[i];

		watched |= connection_is_watching(connection);
		if (connection_is_finished(connection)) {
			connection_free(connection);
			server->connections[i] = server->connections[--server->connection_count];
			sd_event_source_set_enabled(server->arrivals, SD_EVENT_ON);
		}
	}
	if (watched != server->watched) {
		server->watched = watched;
		owner->commons.host.watched(owner->commons.host.commands.user, watched);
	}
}

static void turn_away(int fd, const struct problem *problem)
{
	char line[sizeof(problem->text) + 8];
	int length = snprintf(line, sizeof(line), "error %s\n", problem->text);

	log_warning("turned a client away: %s", problem->text);
	(void)send(fd, line, (size_t)length, MSG_NOSIGNAL);
	close(fd);
}

static int admit(struct server *server, int fd, struct problem *problem)
{
	if (server->connection_count == SERVER_CLIENTS_MAX)
		return problem_set(problem, -EUSERS,
				   "too many clients: the limit is %d at a time; close one",
				   SERVER_CLIENTS_MAX);

	int error =
		connection_new(&server->owner, fd, &server->connections[server->connection_count]);
	if (error < 0)
		return problem_set(problem, error, "cannot serve a client: %s", strerror(-error));
	server->connection_count++;
	return 0;
}

static int on_arrival(sd_event_source *source, int listening, uint32_t events, void *user)
{
	struct server *server = user;
	struct problem problem;
	int fd = accept4(listening, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

	if (fd >= 0 && admit(server, fd, &problem) < 0)
		turn_away(fd, &problem);
	if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED) {
		/* The client stays queued, so without a pause we would be woken again at once. */
		log_warning("clients must wait: %s", strerror(errno));
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		timer_start_chore(server->retry);
	}
	return 0;
}

static int on_retry(sd_event_source *source, uint64_t when_us, void *user)
{
	struct server *server = user;

	return sd_event_source_set_enabled(server->arrivals, SD_EVENT_ON);
}

static int join_loop(struct server *server, sd_event *loop, struct problem *problem)
{
	int error = sd_event_add_io(loop, &server->arrivals, server->listener.fd, EPOLLIN,
				    on_arrival, server);

	if (error >= 0)
		error = sd_event_source_set_priority(server->arrivals, SERVER_PRIORITY);
	if (error >= 0)
		error = timer_new(loop, on_retry, server, &server->retry);
	return error < 0 ? problem_set(problem, error, "cannot serve %s: %s", server_path(server),
				       strerror(-error))
			 : 0;
}

int server_new(sd_event *loop, const char *path, const struct server_host *host,
	       struct server **result, struct problem *problem)
{
	struct server *server = calloc(1, sizeof(*server));

	if (!server)
		return problem_set(problem, -ENOMEM, "out of memory");
	server->owner = (struct connection_owner){
		.loop = loop, .commons.host = *host, .changed = on_connection_changed};

	int error = listener_open(&server->listener, path, problem);
	if (error == 0)
		error = join_loop(server, loop, problem);
	if (error < 0)
		server_free(server);
	else
		*result = server;
	return error;
}

void server_free(struct server *server)
{
	if (!server)
		return;
	for (int i = 0; i < server->connection_count; i++)
		connection_free(server->connections[i]);
	sd_event_source_disable_unref(server->retry);
	sd_event_source_disable_unref(server->arrivals);
	listener_close(&server->listener);
	free(server);
}

const char *server_path(const struct server *server)
{
	return server->listener.address.sun_path;
}

void server_frame_shown(struct server *server, uint64_t ticket)
{
	server->owner.commons.ticket_shown = ticket;
	for (int i = 0; i < server->connection_count; i++)
		connection_frame_shown(server->connections[i]);
}

void server_vblank(struct server *server, uint64_t frame, uint64_t when_ns)
{
	char text[48];

	snprintf(text, sizeof(text), "%" PRIu64 " %" PRIu64, frame, when_ns / NS_PER_US);
	for (int i = 0; i < server->connection_count; i++)
		connection_vblank(server->connections[i], text);
}
