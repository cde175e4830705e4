/* The terminal output. It writes only what the terminal will take at once, so it never waits. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/timer.h"
#include "display/output.h"
#include "display/terminal/cells.h"
#include "display/terminal/keys.h"
#include "display/terminal/letters.h"
#include "display/terminal/tty.h"

struct terminal_output {
	struct output base;
	struct tty tty;
	bool reads_keys;
	sd_event_source *io, *signals, *key_timer, *background_timer;
	struct keys keys;
	struct cells *cells; /* NULL while the terminal is not ours */
	struct painter painter;
	bool has_letters;
	char text[16384];
	size_t length, sent;
	uint64_t bytes;
};

static void update_io_events(struct terminal_output *terminal)
{
	uint32_t events = terminal->reads_keys ? EPOLLIN : 0;

	if (terminal->sent < terminal->length)
		events |= EPOLLOUT;
	sd_event_source_set_io_events(terminal->io, terminal->cells ? events : 0);
}

static void send_changes(struct terminal_output *terminal)
{
	while (terminal->cells && tty_is_taken()) {
		if (terminal->sent == terminal->length) {
			terminal->sent = 0;
			terminal->length = cells_encode(terminal->cells, terminal->text,
							sizeof(terminal->text));
		}

		size_t left = terminal->length - terminal->sent;
		ssize_t written =
			left ? write(terminal->tty.fd, terminal->text + terminal->sent, left) : 0;
		if (written <= 0)
			break;
		terminal->sent += (size_t)written;
		terminal->bytes += (uint64_t)written;
	}
	update_io_events(terminal);
}

static struct cells *cells_for(int fd)
{
	const char *colours = getenv("COLORTERM");
	struct winsize size;

	/* A serial line knows no size. */
	if (ioctl(fd, TIOCGWINSZ, &size) < 0 || !size.ws_col || !size.ws_row)
		size = (struct winsize){.ws_col = 80, .ws_row = 24};
	return cells_new(
		size.ws_col, size.ws_row,
		colours && (strcmp(colours, "truecolor") == 0 || strcmp(colours, "24bit") == 0));
}

/* A shell sends no signal when it brings a running job to the foreground, hence the timer. */
static void take_terminal(struct terminal_output *terminal)
{
	cells_free(terminal->cells);
	terminal->cells = NULL;
	terminal->sent = terminal->length = 0;
	if (tty_take())
		terminal->cells = cells_for(terminal->tty.fd);
	terminal->base.screen = terminal->cells ? &terminal->cells->wanted : NULL;
	log_hold(terminal->cells && isatty(STDERR_FILENO));
	if (terminal->cells) {
		terminal->painter = (struct painter){.surface = terminal->cells->wanted};
		host_notify(terminal->base.host, NOTIFY_CHANGED);
		timer_stop(terminal->background_timer);
	} else {
		timer_start_tick(terminal->background_timer);
	}
	send_changes(terminal);
}

static int on_background_timer(sd_event_source *timer, uint64_t now_us, void *user)
{
	take_terminal(user);
	return 0;
}

static int on_signal(sd_event_source *source, int fd, uint32_t events, void *user)
{
	eventfd_t count;

	eventfd_read(fd, &count);
	take_terminal(user);
	return 0;
}

static int on_key_timer(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct terminal_output *terminal = user;
	uint64_t due_ns = keys_tick(&terminal->keys, clock_now_ns());

	if (due_ns)
		timer_start_at(timer, due_ns);
	return 0;
}

static void read_keys(struct terminal_output *terminal)
{
	unsigned char bytes[256];
	ssize_t count = read(terminal->tty.fd, bytes, sizeof(bytes));
	uint64_t now = clock_now_ns();

	for (ssize_t i = 0; i < count; i++)
		keys_feed(&terminal->keys, bytes[i], now);
	on_key_timer(terminal->key_timer, 0, terminal);
}

static int on_io(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct terminal_output *terminal = user;

	if (events & (EPOLLHUP | EPOLLERR)) {
		sd_event_source_set_enabled(source, SD_EVENT_OFF);
		host_notify(terminal->base.host, NOTIFY_CLOSED);
		return 0;
	}
	if (events & EPOLLIN && tty_is_taken())
		read_keys(terminal);
	send_changes(terminal);
	return 0;
}

static void terminal_close(void *self)
{
	struct terminal_output *terminal = self;

	sd_event_source_disable_unref(terminal->io);
	sd_event_source_disable_unref(terminal->signals);
	sd_event_source_disable_unref(terminal->key_timer);
	sd_event_source_disable_unref(terminal->background_timer);
	tty_close();
	log_hold(false);
	cells_free(terminal->cells);
}

static int terminal_open(void *self, struct problem *problem)
{
	struct terminal_output *terminal = self;
	sd_event *loop = terminal->base.host->loop;
	int error = tty_open(&terminal->tty, problem);

	terminal->keys.listener = &terminal->base.host->listener;
	terminal->reads_keys = isatty(STDIN_FILENO);
	if (error >= 0)
		error = sd_event_add_io(loop, &terminal->io, terminal->tty.fd, 0, on_io, terminal);
	if (error >= 0)
		error = sd_event_add_io(loop, &terminal->signals, terminal->tty.signal_fd, EPOLLIN,
					on_signal, terminal);
	if (error >= 0)
		error = timer_new(loop, on_key_timer, terminal, &terminal->key_timer);
	if (error >= 0)
		error = timer_new(loop, on_background_timer, terminal, &terminal->background_timer);
	if (error >= 0)
		take_terminal(terminal);
	return error;
}

static void terminal_probe(void *self, bool routine, struct probe_result *result)
{
	const struct terminal_output *terminal = self;

	result->presence = PRESENCE_PRESENT;
	problem_set(&result->detail, 0, "in half blocks; %s quits",
		    terminal->reads_keys ? "q" : "Ctrl-C");
}

static enum display_show_result terminal_show(void *self, const struct layout *layout)
{
	struct terminal_output *terminal = self;

	if (!terminal->cells)
		return SHOW_DONE;

	bool painted =
		!rect_is_empty(output_paint(self, &terminal->painter, &terminal->painter, layout));
	bool had_letters = terminal->has_letters;

	terminal->has_letters = layout && layout->paragraph_count > 0;
	if (had_letters || terminal->has_letters)
		letters_set(terminal->cells, layout, terminal->base.host->settings.quarter_turns);
	else if (!painted)
		return SHOW_DONE;
	cells_touch(terminal->cells);
	terminal->base.host->flips += painted;
	if (terminal->sent == terminal->length)
		send_changes(terminal);
	return SHOW_DONE;
}

static void terminal_report(const void *self, json_t *report)
{
	const struct terminal_output *terminal = self;

	json_object_set_new(report, "bytes", json_integer((json_int_t)terminal->bytes));
}

const struct backend terminal_backend = {
	.size = sizeof(struct terminal_output),
	.open = terminal_open,
	.close = terminal_close,
	.probe = terminal_probe,
	.show = terminal_show,
	.report = terminal_report,
};
