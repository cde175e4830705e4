/*
 * The real frame loop against a model of vc4. A commit reaches the hardware some time after it is
 * handed over, and the hardware takes it at the start of blanking. The event comes then, stamped
 * with the end of blanking.
 */
#include "base/random.h"
#include "simulation.h"

/* Each frame takes a time anywhere in such a range. */
struct range {
	uint64_t low_us, high_us;
};

static const struct display_refresh vga60 = {16683217, 1, 1429990}, vga72 = {13734603, 1, 1056508},
				    full_hd = {16666667, 1, 666667};

static struct {
	struct display_refresh refresh;
	struct range draw, commit;
	uint64_t seed;
	uint64_t pending_ns, shown_ns; /* the stamps of the flip in flight, or 0, and of the last */
	uint64_t lead_ns;              /* of the last flip, from starting to draw to its stamp */
} card;

static uint64_t pick_ns(struct range range)
{
	return (range.low_us +
		random_below(&card.seed, (uint32_t)(range.high_us - range.low_us + 1))) *
	       NS_PER_US;
}

static uint64_t next_stamp(uint64_t ready_ns)
{
	return ((ready_ns + card.refresh.blanking_ns) / card.refresh.period_ns + 1) *
	       card.refresh.period_ns;
}

static struct display_refresh card_refresh(void *user)
{
	struct display_refresh refresh = card.refresh;

	refresh.vblank_ns = next_stamp(sim.now_ns) - refresh.period_ns;
	return refresh;
}

static enum display_show_result card_show(void *user, struct kiosk *shown)
{
	uint64_t began_ns = sim.now_ns;

	sim.now_ns += pick_ns(card.draw);
	card.pending_ns = next_stamp(sim.now_ns + pick_ns(card.commit));
	card.lead_ns = card.pending_ns - began_ns;
	return SHOW_PENDING;
}

static void start(struct display_refresh refresh, struct range draw, struct range commit)
{
	config_set_defaults(&config);
	/* The cat has a new frame for every vblank at these rates. */
	sim_start(&(struct scene_name){"nyancat"});
	card.refresh = refresh;
	card.draw = draw;
	card.commit = commit;
	card.seed = 1;
	card.pending_ns = card.shown_ns = 0;
	loop.host.refresh = card_refresh;
	loop.host.show = card_show;
	frame_loop_start(&loop);
}

/* Returns how many vblanks showed no new picture. The first frame, due at once, may miss. */
static uint64_t missed_in(uint64_t seconds)
{
	uint64_t missed = 0, end_ns = sim.now_ns + seconds * NS_PER_S;

	while (sim.now_ns < end_ns) {
		uint64_t event_ns = card.pending_ns - card.refresh.blanking_ns;

		if (!card.pending_ns || sim.wake_ns < event_ns) {
			sim_wake(pick_ns((struct range){0, 300}));
			continue;
		}
		if (card.shown_ns > NS_PER_S + 2 * card.refresh.period_ns)
			missed += (card.pending_ns - card.shown_ns) / card.refresh.period_ns - 1;
		sim.now_ns = u64_max(sim.now_ns, event_ns);
		card.shown_ns = card.pending_ns;
		card.pending_ns = 0;
		frame_loop_display_shown(&loop, card.shown_ns);
	}
	assert_true(card.shown_ns + 3 * card.refresh.period_ns > end_ns);
	return missed;
}

static void no_flip_is_missed_with_commits_to_2_ms_and_draws_to_9(void **state)
{
	static const struct range draws[] = {{500, 500},   {2000, 2000}, {5000, 5000},
					     {9000, 9000}, {500, 3000},  {500, 9000}};
	static const struct range commits[] = {{200, 200}, {700, 700}, {2000, 2000}, {200, 2000}};
	const struct display_refresh modes[] = {vga60, vga72, full_hd};

	for (size_t m = 0; m < COUNT_OF(modes); m++) {
		for (size_t d = 0; d < COUNT_OF(draws); d++) {
			for (size_t c = 0; c < COUNT_OF(commits); c++) {
				start(modes[m], draws[d], commits[c]);
				if (missed_in(120) != 0)
					fail_msg("mode %zu, draw %zu, commit %zu", m, d, c);
			}
		}
	}
}

static void quick_frames_are_still_drawn_late(void **state)
{
	start(vga60, (struct range){500, 500}, (struct range){700, 700});
	assert_int_equal(missed_in(10), 0);
	assert_in_range(card.lead_ns, 3 * NS_PER_MS, 5 * NS_PER_MS);
}

static void a_slow_frame_each_few_seconds_is_missed_only_once(void **state)
{
	const struct range quick = {500, 500}, slow = {9000, 9000};
	uint64_t missed = 0;

	start(vga60, quick, (struct range){200, 2000});
	assert_int_equal(missed_in(20), 0);
	for (int i = 0; i < 20; i++) {
		card.draw = slow;
		missed += missed_in(1);
		card.draw = quick;
		missed += missed_in(4);
	}
	assert_int_equal(missed, 1);
}

static void commits_beyond_the_margin_are_learnt_from_the_misses(void **state)
{
	start(vga60, (struct range){500, 500}, (struct range){4000, 4000});
	assert_in_range(missed_in(120), 1, 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_flip_is_missed_with_commits_to_2_ms_and_draws_to_9),
		cmocka_unit_test(quick_frames_are_still_drawn_late),
		cmocka_unit_test(a_slow_frame_each_few_seconds_is_missed_only_once),
		cmocka_unit_test(commits_beyond_the_margin_are_learnt_from_the_misses),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
