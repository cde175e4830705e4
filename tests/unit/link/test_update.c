/* The words that the links send, replayed into the fabricated chip's pins. */
#include "unit.h"

#include "base/clock.h"
#include "base/random.h"
#include "link/link.h"
#include "link/wired.h"
#include "pin_bus.h"

static void transfer(struct pin_bus *bus, const struct link_word *word, size_t bits)
{
	pin_bus_select(bus, word->port, true);
	pin_bus_shift(bus, word->port, word->bytes, bits);
	pin_bus_select(bus, word->port, false);
}

static void deliver(struct link_tracker *tracker, struct pin_bus *bus)
{
	struct link_update update;

	if (!link_tracker_take(tracker, &update))
		return;
	pin_bus_set(bus, (struct raybox_inputs){
				 .rst_n = !update.in_reset,
				 .ui_in = RAYBOX_UI_SS_N | (update.debug ? RAYBOX_UI_DEBUG : 0),
				 .uio_in = RAYBOX_UIO_SS_N,
			 });
	for (size_t i = 0; i < update.word_count; i++)
		transfer(bus, &update.words[i], 8 * (size_t)update.words[i].size);
}

static void change_something(struct link_view *view, uint64_t *seed)
{
	uint32_t choice = random_below(seed, 6);

	if (choice < RAYBOX_REGISTERS)
		view->registers.value[choice] = (uint8_t)random_below(seed, 64);
	else if (choice == 3)
		view->debug = !view->debug;
	else if (choice == 4)
		view->registers.pov = raybox_pov_look(random_below(seed, 6400) / 100.0, 10.5,
						      random_below(seed, 628) / 100.0, 1);
	view->in_reset = choice == 5;
}

static void changes_alone_keep_the_chip_in_step(void **state)
{
	struct link_view view = {.registers = raybox_reset_registers};
	struct link_tracker tracker = {0};
	struct pin_bus bus;
	uint64_t seed = 1;

	pin_bus_power_up(&bus);
	for (int i = 0; i < 300; i++) {
		change_something(&view, &seed);
		link_tracker_want(&tracker, &view);
		deliver(&tracker, &bus);
		if (view.in_reset)
			continue;

		struct raybox_registers next = raybox_next_registers(&bus.chip);
		assert_true(raybox_registers_equal(&next, &view.registers));
		assert_int_equal(!!(bus.inputs.ui_in & RAYBOX_UI_DEBUG), view.debug);
	}
}

static void only_what_changed_is_sent_until_invalidated(void **state)
{
	struct link_view view = {.registers = raybox_reset_registers};
	struct link_tracker tracker = {0};
	struct link_update update;

	assert_false(link_tracker_take(&tracker, &update));
	link_tracker_want(&tracker, &view);
	assert_true(link_tracker_take(&tracker, &update));
	assert_int_equal(update.word_count, 4);
	assert_false(link_tracker_take(&tracker, &update));

	view.registers.value[RAYBOX_FLOOR] = 0x3f;
	link_tracker_want(&tracker, &view);
	assert_true(link_tracker_take(&tracker, &update));
	assert_int_equal(update.word_count, 1);
	assert_int_equal(update.words[0].size, 2);
	assert_memory_equal(update.words[0].bytes, "\x1f\xc0", 2);

	link_tracker_invalidate(&tracker);
	assert_true(link_tracker_take(&tracker, &update));
	assert_int_equal(update.word_count, 4);
}

static void a_transfer_that_is_cut_short_changes_nothing(void **state)
{
	struct link_view view = {.registers = {raybox_pov_look(3, 4, 5, 1), {1, 2, 3}}};
	struct link_tracker tracker = {0};
	struct link_update update;
	struct pin_bus bus;

	pin_bus_power_up(&bus);
	raybox_reset(&bus.chip);
	link_tracker_want(&tracker, &view);
	assert_true(link_tracker_take(&tracker, &update));
	for (size_t i = 0; i < update.word_count; i++)
		for (int bits = 0; bits < raybox_word_bits(update.words[i].port); bits++)
			transfer(&bus, &update.words[i], (size_t)bits);
	pin_bus_settle(&bus);
	assert_true(raybox_registers_equal(&bus.chip.registers, &raybox_reset_registers));

	link_tracker_invalidate(&tracker);
	deliver(&tracker, &bus);
	pin_bus_settle(&bus);
	assert_true(raybox_registers_equal(&bus.chip.registers, &view.registers));
}

static void the_frame_rate_survives_gaps_and_glitches(void **state)
{
	const uint64_t period_ns = RAYBOX_FRAME_CLOCKS * UINT64_C(40);
	struct gpio_edge edges[200];

	for (size_t i = 0; i < COUNT_OF(edges); i++)
		edges[i].when_ns = i * period_ns + (i > 10 ? NS_PER_S : 0);
	edges[5].when_ns = edges[4].when_ns + NS_PER_US;
	assert_int_equal((int)(100 * wired_frame_rate(edges, 16)), 5952);
	assert_int_equal((int)(100 * wired_frame_rate(edges, COUNT_OF(edges))), 5952);
	assert_true(wired_frame_rate(edges, 3) == 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(changes_alone_keep_the_chip_in_step),
		cmocka_unit_test(only_what_changed_is_sent_until_invalidated),
		cmocka_unit_test(a_transfer_that_is_cut_short_changes_nothing),
		cmocka_unit_test(the_frame_rate_survives_gaps_and_glitches),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
