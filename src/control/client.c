#include "control/client.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "control/command.h"
#include "control/screenshot.h"
#include "control/socket_path.h"

enum {
	BUFFER_SIZE = 16384, /* which grows for a screenshot */
	BUFFER_SIZE_MAX = SCREENSHOT_TEXT_MAX + 16,
};

void client_set_timeout(struct client *client, int seconds)
{
	struct timeval limit = {.tv_sec = seconds};

	setsockopt(client->fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
	setsockopt(client->fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
}

int client_explain_loss(const struct client *client, int error, struct problem *problem)
{
	if (error == -EAGAIN)
		return problem_set(problem, -ETIMEDOUT, "the daemon at %s does not answer",
				   client->address.sun_path);
	if (error == 0 || error == -ECONNRESET || error == -EPIPE)
		return problem_set(problem, -ECONNRESET, "the daemon at %s closed the connection",
				   client->address.sun_path);
	return problem_set(problem, -EIO, "cannot talk to the daemon at %s: %s",
			   client->address.sun_path, strerror(-error));
}

static int connect_to(struct client *client, struct problem *problem)
{
	if (connect(client->fd, (struct sockaddr *)&client->address, sizeof(client->address)) == 0)
		return 0;
	if (errno == ENOENT || errno == ECONNREFUSED)
		return problem_set(problem, -ENOENT, "no daemon listens at %s; start beamd first",
				   client->address.sun_path);
	if (errno == EACCES)
		return problem_set(problem, -EACCES,
				   "permission denied for %s; for the system's daemon, run 'sudo "
				   "adduser $USER beamd' and log in again",
				   client->address.sun_path);
	return client_explain_loss(client, -errno, problem);
}

static int connect_to_default(struct client *client, struct problem *problem)
{
	int error = -ENOENT;

	for (int place = 0; place < SOCKET_PLACES && error == -ENOENT; place++)
		if (socket_path_of_user(place, false, &client->address, problem) == 0)
			error = connect_to(client, problem);
	if (error == -ENOENT) {
		client->address = (struct sockaddr_un){AF_UNIX, SOCKET_PATH_SYSTEM};
		error = connect_to(client, problem);
	}
	if (error == -ENOENT)
		return problem_set(problem, error,
				   "no daemon is running, neither yours nor the system's at %s; "
				   "start beamd, or name its socket with --socket",
				   SOCKET_PATH_SYSTEM);
	return error;
}

int client_open(const char *path, struct client **result, struct problem *problem)
{
	struct client *client = calloc(1, sizeof(*client));

	if (!client)
		return problem_set(problem, -ENOMEM, "out of memory");
	client->replies = (struct line_reader){.data = malloc(BUFFER_SIZE), .size = BUFFER_SIZE};
	client->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	int error = 0;
	if (client->fd < 0 || !client->replies.data)
		error = problem_set(problem, -EIO, "cannot make a socket: %s", strerror(errno));
	client_set_timeout(client, CLIENT_TIMEOUT_S);
	path = socket_path_chosen(path);
	if (error == 0 && path)
		error = socket_path_address(path, &client->address, problem);
	if (error == 0)
		error = (path ? connect_to : connect_to_default)(client, problem);
	if (error < 0)
		client_close(client);
	else
		*result = client;
	return error;
}

void client_close(struct client *client)
{
	if (!client)
		return;
	if (client->fd >= 0)
		close(client->fd);
	free(client->replies.data);
	free(client);
}

ssize_t client_fill(struct client *client)
{
	struct line_reader *replies = &client->replies;
	ssize_t count = line_reader_fill(replies, client->fd);

	if (replies->end < replies->size || memchr(replies->data, '\n', replies->end))
		return count;

	/* If the buffer can't grow, the reader refuses the line as too long. */
	size_t size = (size_t)u64_min(4 * replies->size, BUFFER_SIZE_MAX);
	char *data = realloc(replies->data, size);
	if (data) {
		replies->data = data;
		replies->size = size;
	}
	return count;
}

int client_parse_reply(const char *line, const char **reply, struct problem *problem)
{
	if (strncmp(line, "error ", 6) == 0)
		return problem_set(problem, -EINVAL, "%s", line + 6);
	if (strcmp(line, "ok") != 0 && strncmp(line, "ok ", 3) != 0)
		return problem_set(problem, -EPROTO, "that socket is not beamd's: it said '%.60s'",
				   line);
	if (reply)
		*reply = line[2] ? line + 3 : "";
	return 0;
}

int client_receive(struct client *client, const char **reply, struct problem *problem)
{
	char *line;
	int found;

	while ((found = line_reader_next(&client->replies, &line, problem)) == 0) {
		ssize_t count = client_fill(client);

		if (count <= 0 && count != -EINTR)
			return client_explain_loss(client, (int)count, problem);
	}
	return found < 0 ? found : client_parse_reply(line, reply, problem);
}

int client_ask(struct client *client, const char *line, const char **reply, struct problem *problem)
{
	/* One write, so that the daemon wakes once. Linux never splits one so short. */
	char whole[COMMAND_LINE_MAX + 2];
	int length = snprintf(whole, sizeof(whole), "%s\n", line);

	if (length >= (int)sizeof(whole))
		return problem_set(problem, -EINVAL, "a command may have %d bytes",
				   COMMAND_LINE_MAX);

	ssize_t sent = TEMP_FAILURE_RETRY(send(client->fd, whole, (size_t)length, MSG_NOSIGNAL));
	/* A daemon that turns us away says why before it hangs up. */
	if (sent < 0 && errno != EPIPE)
		return client_explain_loss(client, -errno, problem);
	return client_receive(client, reply, problem);
}

int client_parse_status(const char *reply, json_t **status, struct problem *problem)
{
	json_error_t error;

	*status = json_loads(reply, 0, &error);
	return *status ? 0 : problem_set(problem, -EPROTO, "unreadable status: %s", error.text);
}

int client_ask_status(struct client *client, json_t **status, struct problem *problem)
{
	const char *reply = NULL;
	int error = client_ask(client, "status --json", &reply, problem);

	return error < 0 ? error : client_parse_status(reply, status, problem);
}
