#include "link/board.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hotplug.h"
#include "base/timer.h"
#include "link/board_finder.h"
#include "link/board_session.h"
#include "link/serial_port.h"

struct board {
	sd_event *loop;
	struct device_state state;
	char serial[sizeof(((struct link_settings *)0)->board)];
	struct hotplug *hotplug;
	sd_event_source *tick;
	json_int_t bytes, connections;

	struct board_candidate found;
	int handle;             /* -1 unless the port is opening or open */
	int fd;                 /* -1 unless it is open */
	sd_event_source *watch; /* on the handle, then on the port */
	struct board_session session;
};

static void close_port(struct board *board)
{
	board->watch = sd_event_source_disable_unref(board->watch);
	if (board->handle >= 0)
		close(board->handle);
	board->handle = board->fd = -1;
	board->tick = sd_event_source_disable_unref(board->tick);
}

static void set_absent(struct board *board)
{
	device_state_set(&board->state, PRESENCE_ABSENT,
			 "no board with serial number %s: plug it in, or see `beamctl board`",
			 board->serial);
}

/* The error may only mean that the board is on its way out, or that udev is not done with it. */
static void lose_port(struct board *board, int error)
{
	const char *tty = board->found.tty;
	bool was_open = board->fd >= 0;

	close_port(board);
	hotplug_keep_trying(board->hotplug, true);
	if (error == -EBUSY)
		device_state_set(&board->state, PRESENCE_BLOCKED,
				 "%s is in use: close the other program", tty);
	else if (error == -EACCES || error == -EPERM)
		device_state_set(
			&board->state, PRESENCE_BLOCKED,
			"no permission for %s: beamd needs the dialout group, and a service "
			"needs cdc_acm loaded before it starts",
			tty);
	else if (was_open || error == -ENODEV || error == -ENXIO)
		set_absent(board);
	else
		device_state_set(&board->state, PRESENCE_BLOCKED, "cannot use %s: %s", tty,
				 strerror(-error));
}

/* One read a call, so that a board that never stops printing can't hold up the loop. */
static int receive(struct board *board)
{
	uint8_t bytes[4096];
	ssize_t count = read(board->fd, bytes, sizeof(bytes));

	if (count < 0)
		return errno == EAGAIN ? 0 : -errno;
	board_session_receive(&board->session, bytes, (size_t)count);
	return count == 0 ? -ENODEV : 0;
}

static int transmit(struct board *board)
{
	while (board->session.out_length > 0) {
		ssize_t count = write(board->fd, board->session.out, board->session.out_length);

		if (count <= 0)
			return count == 0 || errno == EAGAIN ? 0 : -errno;
		board->bytes += count;
		board_session_sent(&board->session, (size_t)count);
	}
	return 0;
}

/* Follows each call into the session. Replies wake the daemon only if something waits for them. */
static void update_port(struct board *board, int error)
{
	const struct board_session *session = &board->session;

	if (error == 0)
		error = transmit(board);
	if (error < 0) {
		lose_port(board, error);
		return;
	}
	sd_event_source_set_io_events(board->watch,
				      (board_session_is_waiting(session) ? EPOLLIN : 0) |
					      (session->out_length > 0 ? EPOLLOUT : 0));
	device_state_set(&board->state, session->presence, "%s: %s", board->found.tty,
			 session->detail);
}

static int on_port(sd_event_source *source, int fd, uint32_t events, void *user)
{
	update_port(user, events & (EPOLLHUP | EPOLLERR) ? -ENODEV : receive(user));
	return 0;
}

static int on_tick(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct board *board = user;
	int error = receive(board);

	timer_start_tick(timer);
	board_session_tick(&board->session);
	update_port(board, error);
	return 0;
}

static int on_opened(sd_event_source *source, int handle, uint32_t events, void *user)
{
	struct board *board = user;
	int fd = serial_port_take(handle);

	board->watch = sd_event_source_disable_unref(board->watch);

	int error =
		fd < 0 ? fd : sd_event_add_io(board->loop, &board->watch, fd, 0, on_port, board);
	if (error >= 0)
		error = timer_new(board->loop, on_tick, board, &board->tick);
	if (error < 0) {
		lose_port(board, error);
		return 0;
	}
	board->fd = fd;
	board->connections++;
	board_session_start(&board->session);
	timer_start_tick(board->tick);
	update_port(board, 0);
	return 0;
}

static void probe(void *user, sd_device *device)
{
	struct board *board = user;

	if (board->handle >= 0)
		return;
	hotplug_keep_trying(board->hotplug, false);
	if (board_find(board->serial, &board->found) < 0) {
		set_absent(board);
		return;
	}

	int result = board->handle = serial_port_open(board->found.tty);
	if (result >= 0)
		result = sd_event_add_io(board->loop, &board->watch, board->handle, EPOLLIN,
					 on_opened, board);
	if (result < 0)
		lose_port(board, result);
	else if (board->state.presence == PRESENCE_OFF)
		device_state_set(&board->state, PRESENCE_UNKNOWN, "%s: starting the board",
				 board->found.tty);
}

int board_new(sd_event *loop, const char *serial, struct board **result)
{
	struct board *board = malloc(sizeof(*board));

	if (!board)
		return -ENOMEM;
	*board = (struct board){.loop = loop, .state.name = "board", .handle = -1, .fd = -1};
	snprintf(board->serial, sizeof(board->serial), "%s", serial);
	device_state_set(&board->state, PRESENCE_OFF, "not configured: see `beamctl board`");
	*result = board;
	if (!serial[0])
		return 0;

	int error = hotplug_new(loop, "tty", probe, board, &board->hotplug);
	if (error >= 0)
		probe(board, NULL);
	return error;
}

void board_free(struct board *board)
{
	if (!board)
		return;
	if (board->fd >= 0) {
		board_session_leave(&board->session);
		transmit(board);
	}
	close_port(board);
	hotplug_free(board->hotplug);
	free(board);
}

void board_show(struct board *board, const struct link_view *view)
{
	link_tracker_want(&board->session.tracker, view);
	if (board->fd < 0)
		return;
	board_session_show(&board->session, view);
	/* If the view waits for acknowledgements, they have most likely come already. */
	update_port(board, board_session_is_waiting(&board->session) ? receive(board) : 0);
}

void board_report(const struct board *board, json_t *devices)
{
	json_t *entry = device_state_report(&board->state, devices);
	json_int_t updates = (json_int_t)board->session.updates;

	if (board->serial[0])
		json_object_update_new(entry, json_pack("{ss sI sI sI}", "serial", board->serial,
							"connections", board->connections,
							"updates", updates, "bytes", board->bytes));
}
