#include "control/connection.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/timer.h"

enum {
	TURN_NS = 200 * 1000
};

struct connection {
	struct connection_owner *owner;
	struct dialogue dialogue;
	sd_event_source *io, *next_turn;
};

/* A client that has gone still has its commands run: it may never have meant to read. */
bool connection_is_finished(const struct connection *connection)
{
	const struct dialogue *dialogue = &connection->dialogue;

	return dialogue->input.ended && dialogue->wants_input &&
	       outbox_is_empty(&dialogue->outbox) && !dialogue_is_watching(dialogue);
}

bool connection_is_watching(const struct connection *connection)
{
	return dialogue_is_watching(&connection->dialogue);
}

/* A timer queues behind the other clients, where a defer source would keep its place in front. */
static void ask_for_turn(struct connection *connection)
{
	timer_start_at(connection->next_turn, 0);
}

static bool reads(const struct dialogue *dialogue)
{
	return dialogue->wants_input && !dialogue->input.ended;
}

static void choose_events(struct connection *connection)
{
	const struct dialogue *dialogue = &connection->dialogue;
	bool writes = dialogue_can_pay(dialogue) || !outbox_is_empty(&dialogue->outbox);
	uint32_t events = (reads(dialogue) ? EPOLLIN : 0) | (writes ? EPOLLOUT : 0);

	sd_event_source_set_io_events(connection->io, events);
}

static int take_turn(struct connection *connection)
{
	struct dialogue *dialogue = &connection->dialogue;
	uint64_t deadline = clock_now_ns() + TURN_NS;
	bool has_more;

	if (reads(dialogue))
		line_reader_fill(&dialogue->input, dialogue->fd);
	do
		has_more = dialogue_step(dialogue);
	while (has_more && clock_now_ns() < deadline);
	if (has_more)
		ask_for_turn(connection);
	dialogue_send(dialogue);
	choose_events(connection);
	connection->owner->changed(connection->owner);
	return 0;
}

static int on_io(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct connection *connection = user;

	if (events & (EPOLLHUP | EPOLLERR))
		connection->dialogue.outbox.is_lost = true;
	return take_turn(connection);
}

static int on_next_turn(sd_event_source *source, uint64_t when_us, void *user)
{
	return take_turn(user);
}

void connection_frame_shown(struct connection *connection)
{
	if (dialogue_can_pay(&connection->dialogue))
		ask_for_turn(connection);
}

void connection_vblank(struct connection *connection, const char *text)
{
	if (dialogue_vblank(&connection->dialogue, text))
		ask_for_turn(connection);
}

static int join_loop(struct connection *connection, int fd)
{
	sd_event *loop = connection->owner->loop;
	int error = sd_event_add_io(loop, &connection->io, fd, EPOLLIN, on_io, connection);

	if (error >= 0)
		error = timer_new(loop, on_next_turn, connection, &connection->next_turn);
	if (error >= 0)
		error = sd_event_source_set_priority(connection->io, SERVER_PRIORITY);
	if (error >= 0)
		error = sd_event_source_set_priority(connection->next_turn, SERVER_PRIORITY);
	return error < 0 ? error : sd_event_source_set_io_fd_own(connection->io, true);
}

int connection_new(struct connection_owner *owner, int fd, struct connection **result)
{
	struct connection *connection = calloc(1, sizeof(*connection));

	if (!connection)
		return -ENOMEM;
	connection->owner = owner;

	int error = dialogue_begin(&connection->dialogue, &owner->commons, fd);
	if (error == 0)
		error = join_loop(connection, fd);
	if (error < 0)
		connection_free(connection);
	else
		*result = connection;
	return error;
}

void connection_free(struct connection *connection)
{
	if (!connection)
		return;
	sd_event_source_disable_unref(connection->next_turn);
	sd_event_source_disable_unref(connection->io);
	dialogue_end(&connection->dialogue);
	free(connection);
}
