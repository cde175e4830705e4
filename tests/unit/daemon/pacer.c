#include "pacer.h"

#include "base/clock.h"
#include "base/random.h"
#include "chips/nyancat/nyancat.h"
#include "chips/raybox/raybox.h"
#include "unit.h"

#define START_NS (1000 * NS_PER_S)

struct totals {
	uint64_t frames, vblanks, most_at_once;
};

static struct pacer started(const struct vga_timing *chip, double hz)
{
	struct pacer pacer = {.chip_frame_ns = vga_frame_ns(chip)};

	if (hz > 0)
		pacer.refresh =
			(struct display_refresh){(uint64_t)(NS_PER_S / hz), START_NS - 12345, 0};
	pacer_start(&pacer, START_NS);
	assert_int_not_equal(pacer_take_frames(&pacer, START_NS), 0);
	return pacer;
}

/* Wakes a little late for each frame, as a real timer does. */
static struct totals run_for(struct pacer *pacer, uint64_t seconds)
{
	struct totals totals = {0};
	uint64_t seed = 1;

	for (uint64_t due; (due = pacer_next_draw(pacer)) < START_NS + seconds * NS_PER_S;) {
		uint64_t now = due + random_below(&seed, NS_PER_MS);
		uint64_t frames = pacer_take_frames(pacer, now);

		pacer_drew(pacer, now);
		totals.frames += frames;
		totals.vblanks++;
		totals.most_at_once = frames > totals.most_at_once ? frames : totals.most_at_once;
	}
	return totals;
}

static void the_chip_keeps_its_rate_on_any_display(void **state)
{
	static const double rates[] = {0, 24, 50, 59, 61, 75, 144};
	const struct vga_timing *chips[] = {&raybox_timing, &nyancat_timing};

	for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
		struct pacer pacer = started(chips[i % 2], rates[i / 2]);
		uint64_t clocks_a_second =
			run_for(&pacer, 1000).frames * vga_frame_clocks(chips[i % 2]) / 1000;

		assert_in_range(clocks_a_second, chips[i % 2]->clock_hz - 2000,
				chips[i % 2]->clock_hz + 2000);
	}
}

static void within_one_percent_a_vblank_is_a_frame(void **state)
{
	static const double rates[] = {59.4, 59.94, 60, 60.5};

	for (size_t i = 0; i < COUNT_OF(rates); i++) {
		struct pacer pacer = started(&raybox_timing, rates[i]);
		struct totals totals = run_for(&pacer, 1000);

		assert_int_equal(totals.frames, totals.vblanks);
		assert_int_equal(totals.most_at_once, 1);
		assert_in_range(totals.frames, (uint64_t)(rates[i] * 1000) - 2,
				(uint64_t)(rates[i] * 1000) + 2);
	}
}

static void a_long_sleep_loses_no_frames(void **state)
{
	for (int hz = 0; hz <= 50; hz += 50) {
		struct pacer awake = started(&raybox_timing, hz), asleep = awake;
		uint64_t frames = run_for(&awake, 1000).frames;

		assert_in_range(pacer_take_frames(&asleep, START_NS + 1000 * NS_PER_S), frames - 1,
				frames + 1);
		assert_int_equal(pacer_take_frames(&asleep, START_NS + 1000 * NS_PER_S), 0);
	}
}

static uint64_t lead_ns(const struct pacer *pacer)
{
	return pacer_vblank_after(pacer, pacer->served_ns) - pacer_next_draw(pacer);
}

static void drawing_is_late_but_earlier_for_seconds_after_a_miss(void **state)
{
	struct pacer pacer = started(&raybox_timing, 60);

	run_for(&pacer, 9);

	uint64_t usual = lead_ns(&pacer);
	assert_in_range(usual, 2 * NS_PER_MS, 4 * NS_PER_MS);
	pacer_shown(&pacer, pacer.served_ns, pacer.served_ns);
	assert_int_equal(lead_ns(&pacer), usual);
	pacer_shown(&pacer, pacer.served_ns, pacer.served_ns + pacer.refresh.period_ns);
	run_for(&pacer, 14);
	assert_true(lead_ns(&pacer) >= usual + NS_PER_MS / 2);
	run_for(&pacer, 40);
	assert_in_range(lead_ns(&pacer), 2 * NS_PER_MS, 4 * NS_PER_MS);
}

static void frames_that_outlast_the_period_leave_time_for_the_rest(void **state)
{
	for (int hz = 0; hz <= 60; hz += 60) {
		struct pacer pacer = started(&raybox_timing, hz);
		uint64_t now = pacer_next_draw(&pacer), frames = 0;

		while (now < START_NS + 10 * NS_PER_S) {
			uint64_t done = now + 40 * NS_PER_MS;

			frames += pacer_take_frames(&pacer, now);
			pacer_rest_after(&pacer, now, done);
			assert_int_equal(pacer_take_frames(&pacer, done), 0);
			now = pacer_next_draw(&pacer);
			assert_in_range(now, done + 5 * NS_PER_MS, done + 20 * NS_PER_MS);
		}
		assert_in_range(frames, 595, 601);
	}
}

static void a_still_picture_tries_for_the_nearest_vblank(void **state)
{
	struct pacer pacer = started(&raybox_timing, 60);

	run_for(&pacer, 9);

	uint64_t usual = lead_ns(&pacer), period = pacer.refresh.period_ns;
	uint64_t vblank = pacer.served_ns + 100 * period, now = vblank - usual / 2;

	assert_int_equal(pacer_catch_up(&pacer, now), 99);
	assert_int_equal(pacer_next_draw(&pacer), now);
	assert_int_equal(pacer_take_frames(&pacer, now), 1);
	assert_int_equal(pacer.served_ns, vblank);

	/* Missing it is no reason to start later frames earlier. */
	pacer_drew(&pacer, now);
	pacer_shown(&pacer, vblank, vblank + period);
	assert_int_equal(lead_ns(&pacer), usual);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_chip_keeps_its_rate_on_any_display),
		cmocka_unit_test(within_one_percent_a_vblank_is_a_frame),
		cmocka_unit_test(a_long_sleep_loses_no_frames),
		cmocka_unit_test(drawing_is_late_but_earlier_for_seconds_after_a_miss),
		cmocka_unit_test(frames_that_outlast_the_period_leave_time_for_the_rest),
		cmocka_unit_test(a_still_picture_tries_for_the_nearest_vblank),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
