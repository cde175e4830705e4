/* A stand-in GPIO line, for what gpio-sim can't show: edges that never come, and exact stamps. */
#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "heard.h"
#include "input/hands/button.h"

struct gpio_lines {
	int fd;
	bool high;
	int reads_to_fail;
	struct gpio_edge edges[16];
	size_t count;
};

static struct gpio_lines wire;
static sd_event *loop;
static struct hands_settings settings;
static struct mixer mixer;
static struct button button;

int gpio_request_inputs(struct gpio_chip *chip, const struct gpio_input *inputs, size_t count,
			struct gpio_lines **result)
{
	wire.fd = eventfd(0, EFD_NONBLOCK);
	*result = &wire;
	return 0;
}

void gpio_release(struct gpio_lines *lines)
{
	close(lines->fd);
}

int gpio_fd(const struct gpio_lines *lines)
{
	return lines->fd;
}

int gpio_read_edges(struct gpio_lines *lines, struct gpio_edge *edges, size_t room)
{
	size_t count = lines->count;
	eventfd_t signalled;

	eventfd_read(lines->fd, &signalled);
	memcpy(edges, lines->edges, count * sizeof(*edges));
	lines->count = 0;
	return (int)count;
}

int gpio_get(struct gpio_lines *lines, int line)
{
	return lines->reads_to_fail-- > 0 ? -EIO : lines->high;
}

static void edge_at(uint64_t when_ns, bool rising)
{
	wire.edges[wire.count++] = (struct gpio_edge){.when_ns = when_ns, .rising = rising};
	wire.high = rising;
	eventfd_write(wire.fd, 1);
}

static void run_until_heard(int count)
{
	while (heard.count < count)
		assert_int_equal(sd_event_run(loop, 10 * US_PER_S), 1);
}

/* The timer runs for as long as there is anything to look at again. */
static void run_until_at_rest(void)
{
	while (wire.count > 0 || sd_event_source_get_enabled(button.timer, NULL))
		assert_int_equal(sd_event_run(loop, 10 * US_PER_S), 1);
}

static void wire_up(const char *action, bool high)
{
	memset(&heard, 0, sizeof(heard));
	hands_settings_set_defaults(&settings);
	mixer = (struct mixer){.settings = &settings, .host = &listener};
	button = (struct button){.wiring = {22, action}, .mixer = &mixer};
	wire = (struct gpio_lines){.high = high};
	assert_true(sd_event_new(&loop) >= 0);
	assert_int_equal(button_open(&button, loop, NULL), 0);
	while (!button.settled_once)
		assert_int_equal(sd_event_run(loop, 10 * US_PER_S), 1);
}

static int tear_down(void **state)
{
	button_close(&button);
	sd_event_unref(loop);
	return 0;
}

static void a_bouncing_press_shorter_than_a_frame_counts_once(void **state)
{
	static const uint64_t microseconds[] = {0, 200, 500, 900, 1000, 8000, 8300, 8400};

	wire_up("next", true);

	uint64_t start_ns = clock_now_ns();
	for (size_t i = 0; i < COUNT_OF(microseconds); i++)
		edge_at(start_ns + microseconds[i] * NS_PER_US, i % 2);
	run_until_at_rest();
	expect(COMMAND_NEXT);
	expect_nothing();
}

static void spikes_are_no_press_even_if_their_ends_are_lost(void **state)
{
	wire_up("reset", true);

	uint64_t start_ns = clock_now_ns();
	edge_at(start_ns, false);
	edge_at(start_ns + 4900 * NS_PER_US, true);
	edge_at(start_ns + 10 * NS_PER_MS, false);
	edge_at(start_ns + 20 * NS_PER_MS, false);
	wire.high = true;
	run_until_at_rest();
	expect_nothing();
}

static void a_release_with_no_edge_is_noticed(void **state)
{
	wire_up("inc_px", true);
	edge_at(clock_now_ns(), false);
	run_until_heard(1);
	wire.high = true;
	run_until_at_rest();
	expect_pin(PIN_INC_PX, true);
	expect_pin(PIN_INC_PX, false);
}

static void a_press_whose_last_bounce_is_lost_counts(void **state)
{
	wire_up("inc_py", true);
	edge_at(clock_now_ns(), false);
	edge_at(wire.edges[0].when_ns + 1, true);
	wire.high = false;
	run_until_heard(1);
	expect_pin(PIN_INC_PY, true);
}

static void a_jumper_holds_its_pin_from_the_start(void **state)
{
	wire_up("debug", false);
	expect_pin(PIN_DEBUG, true);
}

static void a_button_jammed_from_the_start_gives_no_command(void **state)
{
	wire_up("next", false);
	expect_nothing();
}

static void a_button_outlives_a_failed_read(void **state)
{
	wire_up("next", true);
	wire.reads_to_fail = 1;
	edge_at(clock_now_ns(), false);
	run_until_heard(1);
	expect(COMMAND_NEXT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(a_bouncing_press_shorter_than_a_frame_counts_once,
					  tear_down),
		cmocka_unit_test_teardown(spikes_are_no_press_even_if_their_ends_are_lost,
					  tear_down),
		cmocka_unit_test_teardown(a_release_with_no_edge_is_noticed, tear_down),
		cmocka_unit_test_teardown(a_press_whose_last_bounce_is_lost_counts, tear_down),
		cmocka_unit_test_teardown(a_button_outlives_a_failed_read, tear_down),
		cmocka_unit_test_teardown(a_jumper_holds_its_pin_from_the_start, tear_down),
		cmocka_unit_test_teardown(a_button_jammed_from_the_start_gives_no_command,
					  tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
