/* A stand-in GPIO line, for what gpio-sim can't show: edges that never come, and exact stamps. */
#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "base/gpio/gpio_claim.h"
#include "heard.h"
#include "input/controls/buttons.h"

enum {
	LINE = 5
};

static struct gpio_claim {
	struct gpio_plan plan;
	bool high;
	int reads, reads_to_fail;
} wire;

static sd_event *event_loop;
static struct buttons *buttons;

int gpio_claim_new(sd_event *loop, const struct gpio_plan *plan, struct gpio_claim **result)
{
	wire.plan = *plan;
	*result = &wire;
	plan->changed(plan->user, true);
	return 0;
}

void gpio_claim_free(struct gpio_claim *claim)
{
}

bool gpio_claim_holds(const struct gpio_claim *claim, int line)
{
	return line == LINE;
}

void gpio_claim_poll(struct gpio_claim *claim)
{
}

int gpio_claim_get(const struct gpio_claim *claim, int line)
{
	wire.reads++;
	return wire.reads_to_fail-- > 0 ? -EIO : wire.high;
}

static void edge_at(uint64_t when_ns, bool rising)
{
	wire.high = rising;
	wire.plan.edges(wire.plan.user, &(struct gpio_edge){when_ns, LINE, rising, false}, 1);
}

static void run_until_heard(int count)
{
	while (heard.count < count)
		assert_int_equal(sd_event_run(event_loop, 10 * US_PER_S), 1);
}

static void run_until_read(int times)
{
	for (wire.reads = 0; wire.reads < times;)
		assert_int_equal(sd_event_run(event_loop, 10 * US_PER_S), 1);
}

static void wire_up(const char *action, bool high)
{
	set_up(NULL);
	configure("buttons", "line5", action);
	wire = (struct gpio_claim){.high = high};
	assert_true(sd_event_new(&event_loop) >= 0);
	assert_int_equal(buttons_new(event_loop, &input, &buttons), 0);
	run_until_read(high ? 1 : 2);
}

static int tear_down(void **state)
{
	buttons_free(buttons);
	sd_event_unref(event_loop);
	return 0;
}

static void a_bouncing_press_shorter_than_a_frame_counts_once(void **state)
{
	static const uint64_t microseconds[] = {0, 200, 500, 900, 1000, 8000, 8300, 8400};

	wire_up("next", true);

	uint64_t start_ns = clock_now_ns();
	for (size_t i = 0; i < COUNT_OF(microseconds); i++)
		edge_at(start_ns + microseconds[i] * NS_PER_US, i % 2);
	run_until_read(1);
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
	run_until_read(2);
	expect_nothing();
}

static void a_release_with_no_edge_is_noticed(void **state)
{
	wire_up("inc_px", true);
	edge_at(clock_now_ns(), false);
	run_until_heard(1);
	wire.high = true;
	run_until_read(2);
	expect_pin(PIN_INC_PX, true);
	expect_pin(PIN_INC_PX, false);
}

static void a_press_whose_last_bounce_is_lost_counts(void **state)
{
	wire_up("inc_py", true);

	uint64_t start_ns = clock_now_ns();
	edge_at(start_ns, false);
	edge_at(start_ns + 1, true);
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

static void a_spare_button_only_reports(void **state)
{
	wire_up("report", true);
	assert_int_equal(heard.present.button_count, 1);
	assert_true(heard.present.buttons[0].line == LINE && heard.present.buttons[0].wired);
	edge_at(clock_now_ns(), false);
	run_until_read(1);
	edge_at(clock_now_ns(), true);
	run_until_read(1);
	expect_events("event=press line=5 action=report event=release line=5 action=report ");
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
		cmocka_unit_test_teardown(a_jumper_holds_its_pin_from_the_start, tear_down),
		cmocka_unit_test_teardown(a_button_jammed_from_the_start_gives_no_command,
					  tear_down),
		cmocka_unit_test_teardown(a_spare_button_only_reports, tear_down),
		cmocka_unit_test_teardown(a_button_outlives_a_failed_read, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
