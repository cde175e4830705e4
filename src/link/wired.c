#include "link/wired.h"

#include <errno.h>
#include <linux/spi/spidev.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/gpio/gpio_claim.h"
#include "base/log.h"
#include "base/spidev.h"
#include "base/timer.h"

/* A 25 MHz clock gives 59.5 frames a second. Far from that, no monitor would follow. */
enum {
	RATE_MIN = 45,
	RATE_MAX = 80,
};

enum {
	VBLANK_EDGES_MIN = 4,
	VBLANK_EDGES_MAX = 64,
};

struct wired {
	struct link_settings settings;
	struct device_state state, lines_state;
	sd_event_source *tick;
	struct gpio_claim *lines; /* NULL if none is configured */
	bool is_open;
	int fds[RAYBOX_PORTS]; /* -1 for a port that is closed or not configured */
	struct link_tracker tracker;
	double rate;
	/* We held the chip in reset, or lacked the lines, for part of this second. */
	bool rate_is_partial;
	uint64_t updates, bytes;
};

static const char *path_of(const struct wired *wired, enum raybox_port port)
{
	return port == RAYBOX_PORT_POV ? wired->settings.pov : wired->settings.registers;
}

static void close_ports(struct wired *wired)
{
	for (enum raybox_port port = 0; port < RAYBOX_PORTS; port++) {
		if (wired->fds[port] >= 0)
			close(wired->fds[port]);
		wired->fds[port] = -1;
	}
	wired->is_open = false;
}

static void open_ports(struct wired *wired)
{
	for (enum raybox_port port = 0; port < RAYBOX_PORTS; port++) {
		if (!path_of(wired, port)[0])
			continue;
		wired->fds[port] = spidev_open(path_of(wired, port), 0,
					       (uint32_t)wired->settings.speed_hz, &wired->state);
		if (wired->fds[port] < 0) {
			close_ports(wired);
			return;
		}
	}
	wired->is_open = true;
}

/*
 * One transfer, because the select may rise between two and the chip would drop the word. It names
 * its speed, because another program can set the device's back to a Pi's 125 MHz.
 */
static void send_word(struct wired *wired, const struct link_word *word)
{
	struct spi_ioc_transfer transfer = {
		.tx_buf = (uintptr_t)word->bytes,
		.len = word->size,
		.speed_hz = (uint32_t)wired->settings.speed_hz,
		.bits_per_word = 8,
	};

	if (wired->fds[word->port] < 0)
		return;
	if (ioctl(wired->fds[word->port], SPI_IOC_MESSAGE(1), &transfer) < 0) {
		spidev_report_failure(path_of(wired, word->port), -errno, &wired->state);
		close_ports(wired);
		return;
	}
	wired->bytes += word->size;
}

static void set_pins(struct wired *wired, bool debug, bool in_reset)
{
	if (!wired->lines)
		return;
	gpio_claim_set(wired->lines, wired->settings.debug, debug);
	gpio_claim_set(wired->lines, wired->settings.reset, !in_reset);
	wired->rate_is_partial |= in_reset && wired->settings.reset != GPIO_NONE;
}

static void send_update(struct wired *wired)
{
	struct link_update update;

	if (!link_tracker_take(&wired->tracker, &update))
		return;
	set_pins(wired, update.debug, update.in_reset);
	for (size_t i = 0; i < update.word_count; i++)
		send_word(wired, &update.words[i]);
	wired->updates += wired->is_open;
}

static int compare(const void *a, const void *b)
{
	uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

	return (first > second) - (first < second);
}

double wired_frame_rate(const struct gpio_edge *edges, size_t count)
{
	uint64_t intervals[VBLANK_EDGES_MAX - 1];

	if (count < VBLANK_EDGES_MIN)
		return 0;
	if (count > VBLANK_EDGES_MAX)
		count = VBLANK_EDGES_MAX;
	for (size_t i = 1; i < count; i++)
		intervals[i - 1] = edges[i].when_ns - edges[i - 1].when_ns;
	qsort(intervals, count - 1, sizeof(*intervals), compare);

	uint64_t median = intervals[(count - 1) / 2];
	return (double)NS_PER_S / (double)(median ? median : 1);
}

static void on_edges(void *user, const struct gpio_edge *edges, size_t count)
{
	struct wired *wired = user;

	wired->rate = wired_frame_rate(edges, count);
}

static void on_lines_changed(void *user, bool held)
{
	struct wired *wired = user;

	wired->rate_is_partial = true;
}

static void update_presence(struct wired *wired)
{
	struct device_state *state = &wired->state;
	int line = wired->settings.vblank;

	if (line == GPIO_NONE)
		device_state_set(state, PRESENCE_UNKNOWN,
				 "sending, but presence is unknown without chip.vblank");
	else if (!gpio_claim_holds(wired->lines, line))
		device_state_set(state, PRESENCE_UNKNOWN,
				 "sending, but presence is unknown: see chip_lines");
	else if (wired->rate >= RATE_MIN && wired->rate <= RATE_MAX)
		device_state_set(state, PRESENCE_PRESENT, "VBLANK pulses on line %d", line);
	else if (wired->rate_is_partial)
		device_state_set(state, PRESENCE_UNKNOWN, "waiting for VBLANK on line %d", line);
	else if (wired->rate == 0)
		device_state_set(state, PRESENCE_ABSENT,
				 "no VBLANK on line %d: check the chip's power, clock and project",
				 line);
	else
		device_state_set(state, PRESENCE_BLOCKED,
				 "line %d pulses, but not about 60 times a second: check the wire, "
				 "the project and its 25 MHz clock",
				 line);
}

static void refresh(struct wired *wired)
{
	wired->rate = 0;
	if (wired->lines)
		gpio_claim_poll(wired->lines);
	if (!wired->is_open)
		open_ports(wired);
	link_tracker_invalidate(&wired->tracker);
	send_update(wired);
	if (wired->is_open)
		update_presence(wired);
	timer_start_tick(wired->tick);
}

static int on_tick(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct wired *wired = user;

	refresh(wired);
	wired->rate_is_partial = wired->tracker.sent.in_reset && wired->settings.reset != GPIO_NONE;
	return 0;
}

static int claim_lines(struct wired *wired, sd_event *loop)
{
	const struct link_settings *settings = &wired->settings;
	struct gpio_plan plan = {.state = &wired->lines_state,
				 .polled = true,
				 .changed = on_lines_changed,
				 .edges = on_edges,
				 .user = wired};

	memcpy(plan.chip, settings->gpio, sizeof(plan.chip));
	if (settings->vblank != GPIO_NONE)
		plan.lines[plan.count++] = (struct gpio_line){
			.offset = settings->vblank, .flags = GPIO_RISING_EDGES | GPIO_PULL_DOWN};
	if (settings->reset != GPIO_NONE)
		plan.lines[plan.count++] = (struct gpio_line){settings->reset, GPIO_OUTPUT, true};
	if (settings->debug != GPIO_NONE)
		plan.lines[plan.count++] = (struct gpio_line){settings->debug, GPIO_OUTPUT, false};
	return plan.count > 0 ? gpio_claim_new(loop, &plan, &wired->lines) : 0;
}

int wired_new(sd_event *loop, const struct link_settings *settings, struct wired **result)
{
	struct wired *wired = malloc(sizeof(*wired));

	if (!wired)
		return -ENOMEM;
	*wired = (struct wired){.settings = *settings,
				.state.name = "chip",
				.lines_state.name = "chip_lines",
				.fds = {-1, -1}};
	device_state_set(&wired->state, PRESENCE_OFF, "not configured: set chip.pov");
	*result = wired;
	if (!settings->pov[0] && !settings->registers[0])
		return 0;
	if (settings->board[0])
		log_warning(
			"chip.board is set as well as the wired link: unless they are two chips, "
			"the board and this computer now drive the same pins, so unset one");

	int error = timer_new(loop, on_tick, wired, &wired->tick);
	if (error >= 0)
		error = claim_lines(wired, loop);
	if (error >= 0)
		refresh(wired);
	return error;
}

void wired_free(struct wired *wired)
{
	if (!wired)
		return;
	/* A Pi keeps driving a released line, which would hold the chip in reset. */
	set_pins(wired, false, false);
	gpio_claim_free(wired->lines);
	close_ports(wired);
	sd_event_source_disable_unref(wired->tick);
	free(wired);
}

void wired_show(struct wired *wired, const struct link_view *view)
{
	link_tracker_want(&wired->tracker, view);
	send_update(wired);
}

void wired_report(const struct wired *wired, json_t *devices)
{
	json_t *entry = device_state_report(&wired->state, devices);

	if (wired->state.presence == PRESENCE_OFF)
		return;
	json_object_set_new(entry, "updates", json_integer((json_int_t)wired->updates));
	json_object_set_new(entry, "bytes", json_integer((json_int_t)wired->bytes));
	if (wired->settings.vblank != GPIO_NONE)
		json_object_set_new(entry, "frame_rate", json_real(round(wired->rate * 100) / 100));
	if (wired->lines)
		device_state_report(&wired->lines_state, devices);
}
