/*
 * `beamctl -` sends lines without waiting for their replies, and reads replies while it sends, so
 * neither side can fill up and wait for the other.
 *
 * Every line of input is sent, even a blank one, and gets one reply, so counting replies gives the
 * line number of an error. Only the lines of `watch` and `events` are not counted, and no
 * other reply starts as they do. Where beamctl has something to do with a reply, it sends no more
 * until that has come.
 */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "beamctl/request.h"
#include "beamctl/tools.h"
#include "control/client.h"
#include "control/command.h"

enum {
	OUTGOING_SIZE = 64 * 1024,
	REQUEST_SIZE_MAX = COMMAND_LINE_MAX + 2,
};

struct script {
	struct client *client;
	struct line_reader input;
	uint64_t lines_read, lines_answered;
	uint64_t last_untimed_line; /* which may wait for any time */
	struct request last;        /* of line `lines_read` */
	struct problem last_problem;
	bool last_is_refused; /* by beamctl, which says so in its turn */
	bool wants_input, at_end, endless[STREAMS], failed;
	size_t outgoing_length;
	char outgoing[OUTGOING_SIZE];
	char input_buffer[COMMAND_LINE_MAX + 1];
};

static bool awaits_replies(const struct script *script)
{
	return script->lines_answered < script->lines_read;
}

static bool is_done(const struct script *script)
{
	return script->at_end && !awaits_replies(script) && !script->endless[STREAM_VBLANKS] &&
	       !script->endless[STREAM_EVENTS];
}

static bool may_queue(const struct script *script)
{
	bool last_needs_its_reply = script->last_is_refused || script->last.kind != REQUEST_PLAIN;

	return !script->at_end && !(last_needs_its_reply && awaits_replies(script)) &&
	       script->outgoing_length + REQUEST_SIZE_MAX <= OUTGOING_SIZE;
}

static void queue(struct script *script, const char *line)
{
	size_t length = strlen(line);

	memcpy(script->outgoing + script->outgoing_length, line, length);
	script->outgoing[script->outgoing_length + length] = '\n';
	script->outgoing_length += length + 1;
}

/* The blank line after it gets the reply that is counted. */
static int queue_stream(struct script *script, const char *line)
{
	char copy[COMMAND_LINE_MAX + 1];
	struct parsed_command parsed;

	snprintf(copy, sizeof(copy), "%s", line);
	if (command_parse(copy, &parsed, &script->last_problem) < 0)
		return -EINVAL;
	if (parsed.command.stream.which == STREAM_RECORD)
		return problem_set(&script->last_problem, -EINVAL,
				   "run 'beamctl record' by itself");
	if (command_may_wait_for_ever(&parsed.command))
		script->last_untimed_line = script->lines_read;
	script->endless[parsed.command.stream.which] = parsed.command.stream.count == 0;
	queue(script, line);
	queue(script, "");
	return 0;
}

static int queue_request(struct script *script, const char *line)
{
	const char *arguments;

	if (request_read(&script->last, line, &script->last_problem) < 0)
		return -EINVAL;
	if (command_kind_of(line, &arguments) == COMMAND_STREAM)
		return queue_stream(script, line);
	queue(script, script->last.line);
	return 0;
}

static void queue_lines(struct script *script)
{
	while (!script->wants_input && may_queue(script)) {
		char *line;
		int found = line_reader_next(&script->input, &line, &script->last_problem);

		if (found == 0) {
			script->at_end = script->input.ended;
			script->wants_input = !script->input.ended;
			return;
		}
		script->lines_read++;
		/* Input with such a line is no script, and may have no end. */
		script->at_end = found < 0;
		script->last_is_refused =
			found < 0 || queue_request(script, command_strip(line)) < 0;
		if (script->last_is_refused)
			queue(script, "");
	}
}

static int read_input(struct script *script, struct problem *problem)
{
	ssize_t count = line_reader_fill(&script->input, STDIN_FILENO);

	script->wants_input = false;
	if (count < 0 && script->input.ended)
		return problem_set(problem, (int)count, "cannot read standard input: %s",
				   strerror((int)-count));
	return 0;
}

/* An error is left for the reading side, which first gets whatever the daemon had to say. */
static void send_some(struct script *script)
{
	ssize_t sent = send(script->client->fd, script->outgoing, script->outgoing_length,
			    MSG_DONTWAIT | MSG_NOSIGNAL);

	if (sent > 0) {
		script->outgoing_length -= (size_t)sent;
		memmove(script->outgoing, script->outgoing + sent, script->outgoing_length);
	}
}

static int finish_line(struct script *script, const char *reply, struct problem *problem)
{
	static const struct request plain = {.kind = REQUEST_PLAIN};

	if (awaits_replies(script))
		return request_finish(&plain, reply, problem);
	if (script->last_is_refused)
		return problem_set(problem, -EINVAL, "%s", script->last_problem.text);
	return request_finish(&script->last, reply, problem);
}

static int take_reply(struct script *script, const char *line, struct problem *problem)
{
	const char *reply = "";
	int error = client_parse_reply(line, &reply, problem);

	if (isdigit((unsigned char)reply[0]) || strncmp(reply, "{\"event\"", 8) == 0) {
		puts(reply);
		return 0;
	}
	if (error == -EPROTO || !awaits_replies(script))
		return error;
	script->lines_answered++;
	if (error < 0 || finish_line(script, reply, problem) < 0) {
		problem_set(problem, 0, "line %" PRIu64 ": %s", script->lines_answered,
			    problem->text);
		script->failed = cli_fail(EXIT_FAILURE, problem);
	}
	return 0;
}

static int take_replies(struct script *script, struct problem *problem)
{
	struct line_reader *replies = &script->client->replies;
	ssize_t count = client_fill(script->client);
	char *line;
	int result;

	if (replies->ended)
		return client_explain_loss(script->client, (int)count, problem);
	while ((result = line_reader_next(replies, &line, problem)) > 0)
		if ((result = take_reply(script, line, problem)) < 0)
			break;
	return result;
}

static int poll_once(struct script *script, struct problem *problem)
{
	struct pollfd daemon_and_input[] = {
		{script->client->fd, script->outgoing_length ? POLLIN | POLLOUT : POLLIN, 0},
		{script->wants_input ? STDIN_FILENO : -1, POLLIN, 0},
	};
	bool is_timed =
		awaits_replies(script) && script->lines_answered >= script->last_untimed_line;
	int timeout_ms = is_timed ? CLIENT_TIMEOUT_S * 1000 : -1;
	int ready = poll(daemon_and_input, COUNT_OF(daemon_and_input), timeout_ms);
	int error = 0;

	if (ready == 0)
		return client_explain_loss(script->client, -EAGAIN, problem);
	if (daemon_and_input[0].revents & POLLOUT)
		send_some(script);
	if (daemon_and_input[0].revents & ~POLLOUT)
		error = take_replies(script, problem);
	if (error == 0 && daemon_and_input[1].revents)
		error = read_input(script, problem);
	queue_lines(script);
	return error;
}

int script_main(int argc, char **argv)
{
	static struct script script;
	struct problem problem;
	int error = 0;

	/* With standard input closed, the socket would take its place and be waited on for ever. */
	if (argc > 1 || fcntl(STDIN_FILENO, F_GETFD) < 0) {
		problem_set(&problem, -EINVAL, "usage: beamctl - < FILE");
		return cli_fail(EXIT_USAGE, &problem);
	}
	if (client_open(NULL, &script.client, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	script.input = (struct line_reader){.data = script.input_buffer,
					    .size = sizeof(script.input_buffer)};
	script.wants_input = true;
	while (error == 0 && !is_done(&script) && fflush(stdout) == 0)
		error = poll_once(&script, &problem);
	client_close(script.client);
	if (error < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	return script.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
