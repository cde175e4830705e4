/*
 * A connection takes a line only when it owes no reply but plain `ok`s, and for a short turn at a
 * time. Whatever else the client has sent waits in the kernel, which holds the client up when full.
 */
#include "control/connection.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/timer.h"
#include "control/line_reader.h"
#include "control/outbox.h"
#include "control/status_text.h"

enum {
	TURN_NS = 200 * 1000,
	UNSENT_SCREENSHOTS_MAX = 1,
};

/* The reply that holds back the client's later lines. */
enum debt {
	DEBT_NONE,
	DEBT_ERROR,
	DEBT_STATUS,
	DEBT_STATUS_JSON,
	DEBT_SYNC,
	DEBT_SCREENSHOT,
	DEBT_VBLANKS,
};

struct connection {
	struct connection_owner *owner;
	int fd;
	sd_event_source *io, *next_turn;
	char name[40];
	struct line_reader input;
	struct outbox outbox;
	enum debt debt;
	uint64_t ticket;        /* of a sync or screenshot */
	uint32_t vblanks_owed;  /* for DEBT_VBLANKS */
	struct problem problem; /* for DEBT_ERROR */
	bool watches_for_good, wants_input, has_unsent_screenshot, is_finished;
	char input_buffer[];
};

bool connection_is_finished(const struct connection *connection)
{
	return connection->is_finished;
}

bool connection_is_watching(const struct connection *connection)
{
	return !connection->outbox.is_lost &&
	       (connection->watches_for_good || connection->debt == DEBT_VBLANKS);
}

static void note_unsent_screenshot(struct connection *connection, bool unsent)
{
	connection->owner->unsent_screenshots += unsent - connection->has_unsent_screenshot;
	connection->has_unsent_screenshot = unsent;
}

static bool send_replies(struct connection *connection)
{
	bool all_sent = outbox_send(&connection->outbox, connection->fd);

	if (connection->outbox.length <= OUTBOX_SMALL)
		note_unsent_screenshot(connection, false);
	return all_sent;
}

static void reply(struct connection *connection, const char *word, const char *text)
{
	size_t length = strlen(text);

	memcpy(outbox_begin_line(&connection->outbox, word), text, length);
	outbox_end_line(&connection->outbox, length);
}

static void reply_status(struct connection *connection)
{
	const struct server_host *host = &connection->owner->host;
	json_t *status = host->status(host->commands.user);
	FILE *room = fmemopen(outbox_begin_line(&connection->outbox, "ok"), OUTBOX_LINE_MAX, "w");

	virtual_spi_report(&connection->owner->tally, json_object_get(status, "devices"));
	if (room && connection->debt == DEBT_STATUS_JSON)
		json_dumpf(status, room, 0);
	else if (room)
		status_print_line(room, status);

	size_t length = room ? (size_t)ftell(room) : 0;
	if (room)
		fclose(room);
	outbox_end_line(&connection->outbox, length);
	json_decref(status);
}

static void reply_screenshot(struct connection *connection)
{
	const struct server_host *host = &connection->owner->host;
	bool is_nyancat = false;

	if (connection->owner->unsent_screenshots >= UNSENT_SCREENSHOTS_MAX) {
		reply(connection, "error",
		      "another client has yet to read its screenshot; try again");
		return;
	}

	const uint8_t *colours = host->screenshot(host->commands.user, &is_nyancat);
	screenshot_encode(colours, is_nyancat, outbox_begin_line(&connection->outbox, "ok"));
	outbox_end_line(&connection->outbox, SCREENSHOT_TEXT_SIZE);
	note_unsent_screenshot(connection, true);
	send_replies(connection);
}

/* Linux says so while three quarters of the send buffer are free, which holds a screenshot. */
static bool is_writable(const struct connection *connection)
{
	struct pollfd socket = {.fd = connection->fd, .events = POLLOUT};

	return connection->outbox.is_lost || poll(&socket, 1, 0) > 0;
}

static bool waits_for_frame(const struct connection *connection)
{
	if (connection->debt == DEBT_VBLANKS)
		return !connection->outbox.is_lost;
	return (connection->debt == DEBT_SYNC || connection->debt == DEBT_SCREENSHOT) &&
	       connection->ticket > connection->owner->ticket_shown;
}

/* Returns whether the debt is paid. */
static bool pay_debt(struct connection *connection)
{
	if (waits_for_frame(connection))
		return false;
	if (connection->debt == DEBT_SYNC || connection->outbox.is_lost)
		outbox_add_ok(&connection->outbox);
	else if (!send_replies(connection) ||
		 (connection->debt == DEBT_SCREENSHOT && !is_writable(connection)))
		return false;
	else if (connection->debt == DEBT_ERROR)
		reply(connection, "error", connection->problem.text);
	else if (connection->debt == DEBT_SCREENSHOT)
		reply_screenshot(connection);
	else
		reply_status(connection);
	connection->debt = DEBT_NONE;
	return true;
}

static enum debt take_command(struct connection *connection, const struct command *command)
{
	const struct server_host *host = &connection->owner->host;

	switch (command->kind) {
	case COMMAND_SYNC:
	case COMMAND_SCREENSHOT:
		connection->ticket = host->sync(host->commands.user);
		return command->kind == COMMAND_SYNC ? DEBT_SYNC : DEBT_SCREENSHOT;
	case COMMAND_WATCH:
		connection->watches_for_good = command->watch_count == 0;
		connection->vblanks_owed = command->watch_count ? command->watch_count : 1;
		return DEBT_VBLANKS;
	case COMMAND_STATUS:
		return command->status_as_json ? DEBT_STATUS_JSON : DEBT_STATUS;
	case COMMAND_RELOAD:
		return host->reload(host->commands.user, &connection->problem) < 0 ? DEBT_ERROR
										   : DEBT_NONE;
	case COMMAND_TALLY:
		connection->owner->tally.taken += command->tally.taken;
		connection->owner->tally.dropped += command->tally.dropped;
		return DEBT_NONE;
	default:
		return host->commands.take(host->commands.user, command, ORIGIN_SCRIPT,
					   connection->name, &connection->problem) < 0
			       ? DEBT_ERROR
			       : DEBT_NONE;
	}
}

/* Returns whether there was a line. */
static bool take_line(struct connection *connection)
{
	struct parsed_command parsed;
	char *line;
	int found = line_reader_next(&connection->input, &line, &connection->problem);

	connection->wants_input = found == 0;
	if (found == 0)
		return false;
	if (found > 0)
		found = command_parse(line, &parsed, &connection->problem);
	if (found != 0)
		connection->debt =
			found < 0 ? DEBT_ERROR : take_command(connection, &parsed.command);
	if (connection->debt == DEBT_NONE)
		outbox_add_ok(&connection->outbox);
	return true;
}

/* Returns whether it stopped only because its time was up. */
static bool take_lines(struct connection *connection)
{
	uint64_t deadline = clock_now_ns() + TURN_NS;

	if (connection->wants_input && !connection->input.ended)
		line_reader_fill(&connection->input, connection->fd);
	while (connection->debt == DEBT_NONE ? take_line(connection) : pay_debt(connection))
		if (clock_now_ns() >= deadline)
			return true;
	return false;
}

static void choose_events(struct connection *connection)
{
	bool reads = connection->wants_input && !connection->input.ended;
	bool may_pay = connection->debt != DEBT_NONE && !waits_for_frame(connection);
	bool writes = may_pay || !outbox_is_empty(&connection->outbox);
	uint32_t events = (reads ? EPOLLIN : 0) | (writes ? EPOLLOUT : 0);

	sd_event_source_set_io_events(connection->io, events);
	/* A hang-up is reported whether asked for or not, and would be without end. */
	sd_event_source_set_enabled(
		connection->io, connection->outbox.is_lost && !events ? SD_EVENT_OFF : SD_EVENT_ON);
}

/* A client that has gone still has its commands run: it may never have meant to read. */
static int take_turn(struct connection *connection)
{
	if (take_lines(connection))
		timer_start_at(connection->next_turn, 0);
	connection->is_finished = send_replies(connection) && connection->wants_input &&
				  connection->input.ended && !connection_is_watching(connection);
	choose_events(connection);
	connection->owner->changed(connection->owner);
	return 0;
}

static int on_io(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct connection *connection = user;

	if (events & (EPOLLHUP | EPOLLERR))
		connection->outbox.is_lost = true;
	return take_turn(connection);
}

static int on_next_turn(sd_event_source *source, uint64_t when_us, void *user)
{
	return take_turn(user);
}

void connection_frame_shown(struct connection *connection)
{
	if (connection->debt != DEBT_NONE && !waits_for_frame(connection))
		timer_start_at(connection->next_turn, 0);
}

void connection_vblank(struct connection *connection, const char *text)
{
	if (!connection_is_watching(connection))
		return;
	/* A watcher that is behind misses this line. */
	if (send_replies(connection)) {
		reply(connection, "ok", text);
		if (connection->debt == DEBT_VBLANKS && --connection->vblanks_owed == 0) {
			connection->debt = DEBT_NONE;
			timer_start_at(connection->next_turn, 0);
		}
	}
	if (!send_replies(connection) || connection->outbox.is_lost)
		timer_start_at(connection->next_turn, 0);
}

static void prepare_socket(struct connection *connection)
{
	struct ucred peer = {0};
	socklen_t size = sizeof(peer);
	int room = SCREENSHOT_TEXT_SIZE;

	/* Both are a nicety. Linux doubles the room, and by default caps it at 416 KiB. */
	(void)setsockopt(connection->fd, SOL_SOCKET, SO_SNDBUF, &room, sizeof(room));
	(void)getsockopt(connection->fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	snprintf(connection->name, sizeof(connection->name), "the socket (user %u)",
		 (unsigned)peer.uid);
}

static int join_loop(struct connection *connection)
{
	sd_event *loop = connection->owner->loop;
	int error =
		sd_event_add_io(loop, &connection->io, connection->fd, EPOLLIN, on_io, connection);

	if (error >= 0)
		error = timer_new(loop, on_next_turn, connection, &connection->next_turn);
	if (error >= 0)
		error = sd_event_source_set_priority(connection->io, SERVER_PRIORITY);
	if (error >= 0)
		error = sd_event_source_set_priority(connection->next_turn, SERVER_PRIORITY);
	return error;
}

int connection_new(struct connection_owner *owner, int fd, struct connection **result)
{
	/* Not calloc, which would touch pages that most clients never fill. */
	struct connection *connection = malloc(sizeof(*connection) + COMMAND_LINE_MAX + 1);

	if (!connection)
		return -ENOMEM;
	*connection = (struct connection){
		.owner = owner,
		.fd = fd,
		.input = {.data = connection->input_buffer, .size = COMMAND_LINE_MAX + 1},
		.wants_input = true,
	};
	prepare_socket(connection);

	int error = outbox_open(&connection->outbox);
	if (error == 0)
		error = join_loop(connection);
	if (error < 0) {
		connection->fd = -1;
		connection_free(connection);
		return error;
	}
	*result = connection;
	return 0;
}

void connection_free(struct connection *connection)
{
	if (!connection)
		return;
	note_unsent_screenshot(connection, false);
	sd_event_source_disable_unref(connection->next_turn);
	sd_event_source_disable_unref(connection->io);
	outbox_close(&connection->outbox);
	if (connection->fd >= 0)
		close(connection->fd);
	free(connection);
}
