#include "control/server.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/event.h"
#include "base/log.h"
#include "base/timer.h"
#include "control/session.h"

static void refuse(int fd, const struct problem *problem)
{
	char line[sizeof(problem->text) + 8];
	int length = snprintf(line, sizeof(line), "error %s\n", problem->text);

	log_warning("turned a client away: %s", problem->text);
	(void)send(fd, line, (size_t)length, MSG_NOSIGNAL);
	close(fd);
}

static int add_session(struct server *server, int fd, struct problem *problem)
{
	if (server->session_count == SERVER_CLIENTS_MAX)
		return problem_set(problem, -EUSERS,
				   "too many clients: the limit is %d at a time; close one",
				   SERVER_CLIENTS_MAX);

	int error = session_start(server, fd);
	return error < 0
		       ? problem_set(problem, error, "cannot serve a client: %s", strerror(-error))
		       : 0;
}

static int on_connect(sd_event_source *source, int listening, uint32_t events, void *user)
{
	struct server *server = user;
	struct problem problem;
	int fd = accept4(listening, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);

	if (fd >= 0 && add_session(server, fd, &problem) < 0)
		refuse(fd, &problem);
	if (fd < 0 && errno != EAGAIN && errno != ECONNABORTED) {
		/* The client stays queued, so without a pause we would be woken again at once. */
		log_warning("clients must wait: %s", strerror(errno));
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		timer_start_tick(server->retry);
	}
	return 0;
}

static int on_retry(sd_event_source *source, uint64_t when_us, void *user)
{
	struct server *server = user;

	return sd_event_source_set_enabled(server->accepting, SD_EVENT_ON);
}

static int join_loop(struct server *server, sd_event *loop, struct problem *problem)
{
	int error = sd_event_add_io(loop, &server->accepting, server->listener.fd, EPOLLIN,
				    on_connect, server);

	if (error >= 0)
		error = timer_new(loop, on_retry, server, &server->retry);
	if (error < 0)
		return problem_set(problem, error, "cannot serve %s: %s", server_path(server),
				   strerror(-error));
	sd_event_source_set_priority(server->accepting, SERVER_PRIORITY);
	return 0;
}

int server_new(sd_event *loop, const char *path, const struct server_host *host,
	       struct server **result, struct problem *problem)
{
	struct server *server = calloc(1, sizeof(*server));

	if (!server)
		return problem_set(problem, -ENOMEM, "out of memory");
	server->loop = loop;
	server->host = *host;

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
	event_set_listener(NULL, NULL);
	while (server->session_count > 0)
		session_end(server->sessions[0]);
	sd_event_source_disable_unref(server->retry);
	sd_event_source_disable_unref(server->accepting);
	listener_close(&server->listener);
	free(server);
}

const char *server_path(const struct server *server)
{
	return server->listener.address.sun_path;
}

void server_vblank(struct server *server, uint64_t frame, uint64_t when_ns)
{
	char text[48];

	snprintf(text, sizeof(text), "%" PRIu64 " %" PRIu64, frame, when_ns / NS_PER_US);
	server_publish(server, STREAM_VBLANKS, text);
}
