#include "control/session.h"

#include <errno.h>
#include <inttypes.h>
#include <malloc.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/event.h"
#include "base/line_reader.h"
#include "base/timer.h"
#include "control/screenshot.h"
#include "control/status_text.h"

enum {
	TURN_NS = 200 * 1000,
	REPLY_BYTES_MAX = 16 << 20, /* past this, screenshots are refused */
	OK_SIZE = sizeof("ok\n") - 1,
};

struct subscription {
	bool endless;
	uint32_t awaited; /* lines, which hold back the client's later commands */
	uint64_t lost;    /* lines that it has yet to be told of */
	bool counted;     /* among the server's listeners */
};

/* What stands in a stream for lost lines, around their number. Frame numbers show their own gap. */
static const struct {
	const char *before, *after;
} loss_notices[STREAMS] = {
	[STREAM_EVENTS] = {"{\"event\": \"lost\", \"count\": ", "}"},
	[STREAM_RECORD] = {"# lost ", " lines"},
};

struct session {
	struct server *server;
	int fd;
	char name[40];
	sd_event_source *io, *next_turn;
	struct line_reader input;
	bool needs_input;
	bool hung_up; /* its remaining lines still run, but wait for nothing and get no replies */

	/* What has yet to be sent: so many bytes of plain `ok`s, and then one other reply. */
	uint64_t ok_bytes;
	char *reply;
	size_t reply_size, reply_sent;

	/* A sync or a screenshot, which holds back later lines until `generation` shows. */
	bool syncing;
	struct command sync_command;
	uint64_t generation;

	struct subscription subscriptions[STREAMS];
	char input_buffer[COMMAND_LINE_MAX + 1];
};

static void drop_reply(struct session *session)
{
	session->server->reply_bytes -= session->reply_size;
	free(session->reply);
	/* Otherwise the heap would keep a screenshot's memory. */
	if (session->reply_size >= SCREENSHOT_TEXT_SIZE)
		malloc_trim(0);
	session->reply = NULL;
	session->reply_size = session->reply_sent = 0;
}

/* Returns how many bytes the socket took. */
static size_t send_parts(struct session *session, struct iovec *parts, size_t count)
{
	struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
	ssize_t sent = sendmsg(session->fd, &message, MSG_NOSIGNAL);

	session->hung_up |= sent < 0 && errno != EAGAIN;
	return sent < 0 ? 0 : (size_t)sent;
}

static size_t send_oks(struct session *session)
{
	char oks[1024];
	size_t size = (size_t)u64_min(session->ok_bytes, sizeof(oks));
	size_t start = OK_SIZE - session->ok_bytes % OK_SIZE; /* a send may end inside one */

	for (size_t i = 0; i < size; i++)
		oks[i] = "ok\n"[(start + i) % OK_SIZE];
	return send_parts(session, &(struct iovec){oks, size}, 1);
}

/* Sends what the socket takes now. Returns whether that was all. */
static bool flush(struct session *session)
{
	for (size_t sent = 1; session->ok_bytes > 0 && sent > 0; session->ok_bytes -= sent)
		sent = send_oks(session);
	if (session->reply && session->ok_bytes == 0) {
		struct iovec rest = {session->reply + session->reply_sent,
				     session->reply_size - session->reply_sent};

		session->reply_sent += send_parts(session, &rest, 1);
	}
	if (session->hung_up)
		session->ok_bytes = 0;
	if (session->hung_up || session->reply_sent == session->reply_size)
		drop_reply(session);
	return session->ok_bytes == 0 && !session->reply;
}

/* Starts a reply with `word`. Returns the room for `length` bytes of text after it, or NULL. */
static char *start_reply(struct session *session, const char *word, size_t length)
{
	size_t size = strlen(word) + 1 + length + 1;

	session->reply = malloc(size);
	if (!session->reply) {
		/* With a reply missing, the client would match later ones to the wrong lines. */
		shutdown(session->fd, SHUT_RDWR);
		return NULL;
	}
	session->reply_size = size;
	session->server->reply_bytes += size;

	char *room = session->reply + sprintf(session->reply, "%s ", word);
	room[length] = '\n';
	return room;
}

static void reply(struct session *session, const char *word, const char *text)
{
	size_t length = strlen(text);
	char *room = start_reply(session, word, length);

	if (room)
		/* NOLINTNEXTLINE(bugprone-not-null-terminated-result): an LF ends it */
		memcpy(room, text, length);
}

static void reply_status(struct session *session, bool as_json)
{
	const struct server_host *host = &session->server->host;
	json_t *status = host->status(host->user);
	/* Enough digits for any place in the maze, and too few to show a double's rounding. */
	char *text = as_json ? json_dumps(status, JSON_REAL_PRECISION(12)) : status_line(status);

	reply(session, text ? "ok" : "error", text ? text : "out of memory");
	free(text);
	json_decref(status);
}

static void reply_screenshot(struct session *session)
{
	const struct server_host *host = &session->server->host;
	enum screenshot_kind kind = session->sync_command.screenshot;
	struct screenshot shot = host->screenshot(host->user, kind);
	char *room = start_reply(session, "ok", screenshot_text_size(&shot, kind));

	if (room)
		screenshot_encode(&shot, kind, room);
}

static bool sync_is_due(const struct session *session)
{
	return session->syncing &&
	       (session->hung_up || session->generation <= session->server->generation_shown);
}

/*
 * A screenshot waits until the socket is writable. To Linux that means that three quarters of its
 * buffer are free, which holds a chip's frame, so a client that never reads costs us no memory.
 */
static bool finish_sync(struct session *session)
{
	struct pollfd socket = {.fd = session->fd, .events = POLLOUT};

	if (session->sync_command.kind == COMMAND_SYNC || session->hung_up)
		session->ok_bytes += OK_SIZE;
	else if (!flush(session) || poll(&socket, 1, 0) <= 0)
		return false;
	else if (session->server->reply_bytes > REPLY_BYTES_MAX)
		reply(session, "error",
		      "other clients have yet to read their screenshots; try again");
	else
		reply_screenshot(session);
	session->syncing = false;
	return true;
}

static bool listens(const struct session *session, enum stream stream)
{
	const struct subscription *subscription = &session->subscriptions[stream];

	return !session->hung_up && (subscription->endless || subscription->awaited > 0);
}

static void on_event(void *user, const char *line)
{
	server_publish(user, STREAM_EVENTS, line);
}

/* Tells the host of each change. Returns whether the client listens to any stream. */
static bool update_subscriptions(struct session *session)
{
	struct server *server = session->server;
	bool any = false;

	for (enum stream stream = 0; stream < STREAMS; stream++) {
		bool *counted = &session->subscriptions[stream].counted;

		if (*counted != listens(session, stream)) {
			*counted = !*counted;
			server->listeners[stream] += *counted ? 1 : -1;
			event_set_listener(server->listeners[STREAM_EVENTS] ? on_event : NULL,
					   server);
			server->host.subscribed(server->host.user, stream,
						server->listeners[stream]);
		}
		any |= *counted;
	}
	return any;
}

static void subscribe(struct session *session, const struct stream_command *command)
{
	struct subscription *subscription = &session->subscriptions[command->which];

	subscription->endless = command->count == 0;
	/* An endless `watch` waits for its first line. No other line is sure to come soon. */
	subscription->awaited = command->count ? command->count : command->which == STREAM_VBLANKS;
	update_subscriptions(session);
}

static bool awaits_stream(const struct session *session)
{
	for (enum stream stream = 0; stream < STREAMS; stream++)
		if (session->subscriptions[stream].awaited > 0)
			return !session->hung_up;
	return false;
}

/* A timer queues behind the other clients, where a defer source would keep its place in front. */
static void ask_for_turn(struct session *session)
{
	timer_start_at(session->next_turn, 0);
}

/* Returns whether there was room. Linux takes so short a write to a socket whole, or not at all. */
static bool send_stream_line(struct session *session, enum stream stream, const char *line)
{
	struct iovec parts[] = {{"ok ", 3}, {(char *)line, strlen(line)}, {"\n", 1}};
	uint32_t *awaited = &session->subscriptions[stream].awaited;

	if (!flush(session) || send_parts(session, parts, COUNT_OF(parts)) == 0)
		return false;
	if (*awaited > 0 && --*awaited == 0)
		ask_for_turn(session);
	return true;
}

/* Returns whether the client now knows of every line that it has lost. */
static bool report_loss(struct session *session, enum stream stream)
{
	uint64_t *lost = &session->subscriptions[stream].lost;
	char notice[64];

	if (*lost > 0 && listens(session, stream)) {
		snprintf(notice, sizeof(notice), "%s%" PRIu64 "%s", loss_notices[stream].before,
			 *lost, loss_notices[stream].after);
		if (!send_stream_line(session, stream, notice))
			return false;
	}
	*lost = 0;
	return true;
}

static void publish(struct session *session, enum stream stream, const char *line)
{
	bool has_room = report_loss(session, stream);

	if (!listens(session, stream) || (has_room && send_stream_line(session, stream, line)))
		return;
	session->subscriptions[stream].lost += loss_notices[stream].before != NULL;
	/* The turn deals with a hang-up, or asks to be woken when there is room for the notice. */
	if (session->hung_up || session->subscriptions[stream].lost == 1)
		ask_for_turn(session);
}

/* Returns 0 if the reply is a plain `ok`, 1 if it is taken care of, or a negative errno. */
static int run_command(struct session *session, const struct command *command,
		       struct problem *problem)
{
	const struct server_host *host = &session->server->host;
	void *user = host->user;

	switch (command->kind) {
	case COMMAND_SYNC:
	case COMMAND_SCREENSHOT:
		session->syncing = true;
		session->sync_command = *command;
		session->generation = host->sync(user);
		return 1;
	case COMMAND_STREAM:
		subscribe(session, &command->stream);
		return 1;
	case COMMAND_STATUS:
		reply_status(session, command->status_as_json);
		return 1;
	case COMMAND_RELOAD:
		return host->reload(user, problem);
	default:
		return host->commands.take(host->commands.user, command, ORIGIN_SCRIPT,
					   session->name, problem);
	}
}

static bool take_line(struct session *session)
{
	struct parsed_command parsed;
	struct problem problem;
	char *line;
	int result = line_reader_next(&session->input, &line, &problem);

	session->needs_input = result == 0;
	if (result == 0)
		return false;
	if (result > 0)
		result = command_parse(line, &parsed, &problem);
	if (result > 0)
		result = run_command(session, &parsed.command, &problem);
	if (result < 0)
		reply(session, "error", problem.text);
	else if (result == 0)
		session->ok_bytes += OK_SIZE;
	return true;
}

/* Takes one line or ends one wait. Returns false if it can do neither yet. */
static bool step(struct session *session)
{
	if (session->reply && !flush(session))
		return false;
	if (session->syncing)
		return sync_is_due(session) && finish_sync(session);
	return !awaits_stream(session) && take_line(session);
}

static bool wants_to_read(const struct session *session)
{
	return session->needs_input && !session->input.ended;
}

static int take_turn(struct session *session)
{
	uint64_t deadline = clock_now_ns() + TURN_NS;
	bool has_more;

	if (wants_to_read(session))
		line_reader_fill(&session->input, session->fd);
	do
		has_more = step(session);
	while (has_more && clock_now_ns() < deadline);
	if (has_more)
		ask_for_turn(session);

	bool wants_to_write = session->reply || !flush(session) || sync_is_due(session);
	for (enum stream stream = 0; stream < STREAMS; stream++)
		wants_to_write |= !report_loss(session, stream);
	sd_event_source_set_io_events(session->io, (wants_to_read(session) ? EPOLLIN : 0) |
							   (wants_to_write ? EPOLLOUT : 0));
	if (!update_subscriptions(session) && !wants_to_write && session->needs_input &&
	    session->input.ended)
		session_end(session);
	return 0;
}

static int on_io(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct session *session = user;

	session->hung_up |= (events & (EPOLLHUP | EPOLLERR)) != 0;
	return take_turn(session);
}

static int on_next_turn(sd_event_source *source, uint64_t when_us, void *user)
{
	return take_turn(user);
}

void server_frame_shown(struct server *server, uint64_t generation)
{
	server->generation_shown = generation;
	for (int i = 0; i < server->session_count; i++)
		if (sync_is_due(server->sessions[i]))
			ask_for_turn(server->sessions[i]);
}

void server_publish(struct server *server, enum stream stream, const char *line)
{
	for (int i = 0; i < server->session_count; i++)
		publish(server->sessions[i], stream, line);
}

static int join_loop(struct session *session)
{
	sd_event *loop = session->server->loop;
	int error = sd_event_add_io(loop, &session->io, session->fd, EPOLLIN, on_io, session);

	if (error >= 0)
		error = timer_new(loop, on_next_turn, session, &session->next_turn);
	if (error < 0)
		return error;
	sd_event_source_set_priority(session->io, SERVER_PRIORITY);
	sd_event_source_set_priority(session->next_turn, SERVER_PRIORITY);
	return sd_event_source_set_io_fd_own(session->io, true);
}

int session_start(struct server *server, int fd)
{
	struct session *session = calloc(1, sizeof(*session));
	struct ucred peer = {0};
	socklen_t size = sizeof(peer);
	int room = SCREENSHOT_TEXT_SIZE;

	if (!session)
		return -ENOMEM;
	server->sessions[server->session_count++] = session;
	session->server = server;
	session->fd = fd;
	session->input.data = session->input_buffer;
	session->input.size = sizeof(session->input_buffer);
	session->needs_input = true;
	/* Either may fail. Linux doubles the room, and by default caps it at 416 KiB. */
	(void)setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &room, sizeof(room));
	(void)getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	snprintf(session->name, sizeof(session->name), "the socket (user %u)", (unsigned)peer.uid);

	int error = join_loop(session);
	if (error < 0)
		session_end(session);
	return error;
}

void session_end(struct session *session)
{
	struct server *server = session->server;

	for (int i = 0; i < server->session_count; i++)
		if (server->sessions[i] == session)
			server->sessions[i] = server->sessions[--server->session_count];
	/* It may have been waiting for a free descriptor. */
	sd_event_source_set_enabled(server->accepting, SD_EVENT_ON);
	sd_event_source_disable_unref(session->next_turn);
	sd_event_source_disable_unref(session->io);
	drop_reply(session);
	free(session);
}
