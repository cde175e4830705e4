/* Visitors and the controls that they hold, in simulated time. */
#include "kiosk_fixture.h"

/* Visitors */

static void whatever_a_script_asks_during_a_visit_outlasts_it(void **state)
{
	sim_script("pov 5.5 3.5 --angle 0;sky 7");
	visitor("play look 50");
	sim_script("play look -30;play sky 2");
	run_for(5.1);
	assert_view(5.5, 3.5, 30, 0);
	assert_int_equal(registers->value[RAYBOX_SKY], 9);

	visitor("scene hall");
	sim_script("reset");
	run_for(5.1);
	assert_scene("raybox");
	assert_true(raybox_registers_equal(registers, &raybox_reset_registers));
}

static void a_visitor_has_the_screen_until_idle_and_is_warned(void **state)
{
	run_for(2);
	visitor("play leak 9");
	visitor("play map toggle");
	assert_false(view_moves_in(2.9));
	assert_int_equal(kiosk_seconds_until_home(&kiosk), 0);

	uint64_t shows = sim.shows, wakes = sim.wakes;
	for (int left = 2; left > 0; left--) {
		assert_false(view_moves_in(1));
		assert_int_equal(kiosk_seconds_until_home(&kiosk), left);
	}
	assert_true(sim.shows == shows + 2 && sim.wakes == wakes + 2);
	assert_true(view_moves_in(2));
	assert_driver(DRIVER_PLAYLIST);
	assert_true(frame()->registers.value[RAYBOX_LEAK] == 0 && !kiosk.stage.shown.map);
}

static void a_visit_over_a_script_takes_its_changes_with_it(void **state)
{
	static const char *const lines[] = {"play look 40",
					    "play sky 3",
					    "play map toggle",
					    "pin debug toggle",
					    "play crawl toggle",
					    "reset",
					    "next",
					    "beam toggle-pause"};

	script("pov 5.5 3.5 --angle 30");
	script("sky 7");
	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		visitor(lines[i]);
		run_for(0.1);
	}
	assert_driver(DRIVER_VISITOR);
	script("floor 9");
	run_for(5.1);
	assert_driver(DRIVER_SCRIPT);
	assert_scene("raybox");
	assert_view(5.5, 3.5, 30, 0);
	assert_true(frame()->registers.value[RAYBOX_SKY] == 7 &&
		    frame()->registers.value[RAYBOX_FLOOR] == 9);
	assert_false(frame()->debug || beam->on || kiosk.stage.shown.map ||
		     play_level(&kiosk.play, PLAY_CRAWL) > 0);
	assert_true(sim.wake_ns == KIOSK_FOREVER);
	assert_int_equal(sim.shown_generation, kiosk.generation);
}

static void a_script_s_own_beam_view_comes_back(void **state)
{
	script("beam speed 30");
	script("pov 5.5 3.5 --angle 30");
	assert_true(beam->on);
	key(1, "play forward");
	key(1, "play forward off");
	assert_false(beam->on);
	run_for(5.1);
	assert_true(beam->on && beam->speed == 30);
}

static void a_script_adopts_a_teacher_s_pause_but_not_a_visitor_s(void **state)
{
	visitor("beam toggle-pause");
	sim_script("beam on");
	run_for(6);
	assert_true(beam_is_moving(beam));
	sim_script("beam off");
	frame_loop_set_attended(&loop, true);
	visitor("beam step 5");
	sim_script("beam step 2");
	run_for(6);
	assert_true(beam->paused && beam->time.clocks == 7);
}

static void moving_leaves_a_paused_beam(void **state)
{
	visitor("beam toggle-pause");
	key(1, "play forward");
	assert_false(beam->on);
	key(1, "play forward off");
	visitor("beam toggle-pause");
	script("pov 5.5 3.5 --angle 30");
	assert_false(beam->on);
	visitor("beam toggle-pause");
	script("scene silicon");
	assert_false(beam->on);
}

static void a_paused_beam_waits_for_a_teacher(void **state)
{
	frame_loop_set_attended(&loop, true);
	visitor("beam toggle-pause");
	run_for(1000);
	assert_true(beam->paused);
	visitor("beam toggle-pause");
	run_for(5.1);
	assert_false(beam->on);
}

static void letting_go_leaves_the_cat_on_screen(void **state)
{
	key(1, "play forward");
	visitor("next");
	key(1, "play forward 0.5");
	key(1, "play forward off");
	run_for(0.1);
	assert_scene("nyancat");
}

static void a_script_that_dies_during_a_visit_leaves_nothing_on(void **state)
{
	script("pin reset on");
	for (int i = 0; i < 16; i++) {
		visitor("play fire");
		run_for(4);
	}
	assert_driver(DRIVER_VISITOR);
	assert_false(is_black());
	run_for(2);
	assert_driver(DRIVER_PLAYLIST);
}

/* Held controls */

static void the_strongest_of_several_controls_counts(void **state)
{
	key(1, "play forward 0.5");
	key(2, "play forward");
	key(2, "play forward off");
	assert_true(play_level(&kiosk.play, PLAY_FORWARD) == 0.5);
	key(1, "play back 0.25");
	assert_true(play_level(&kiosk.play, PLAY_FORWARD) == 0 &&
		    play_level(&kiosk.play, PLAY_BACK) == 0.25);
}

static void each_control_has_its_own_clock(void **state)
{
	key(1, "play turn-left");
	run_for(100);
	key(2, "play zoom-in");
	key(1, "play turn-left 0.9");
	run_for(21);
	assert_status("jammed", "[\"a test (turn-left)\"]");
	assert_true(play_level(&kiosk.play, PLAY_TURN_LEFT) == 0 &&
		    play_level(&kiosk.play, PLAY_ZOOM_IN) == 1);
	key(2, "play zoom-in off");
	for (int i = 0; i < 6; i++) {
		key(1, i % 2 ? "play turn-left 0.8" : "play turn-left 0.9");
		run_for(1);
	}
	assert_driver(DRIVER_PLAYLIST);
	key(1, "play turn-left off");
	assert_driver(DRIVER_PLAYLIST);
	key(1, "play turn-left");
	assert_driver(DRIVER_VISITOR);
}

static void a_visitor_s_reset_is_black_for_five_seconds(void **state)
{
	for (int toggles = 0; toggles < 3; toggles++) {
		key(toggles ? 0 : 1, toggles ? "pin reset toggle" : "pin reset on");
		run_for(3);
		key(2, "pin reset on");
		run_for(1.9);
		assert_true(is_black());
		run_for(0.2);
		assert_false(is_black());
		key(2, "pin reset off");
	}
	script("tour");
	assert_true(view_moves_in(2));
}

static void no_way_to_a_reset_is_black_for_longer_or_leaves_a_jam(void **state)
{
	key(1, "play forward");
	key(1, "pin reset on");
	run_for(5.1);
	assert_false(is_black());
	key(1, "pin reset off");
	visitor("pin reset toggle");
	run_for(5.1);
	assert_status("jammed", "[]");
}

static void a_demo_pin_drifts_exactly_and_for_ever(void **state)
{
	start("raybox:10, silicon:10");

	struct raybox_pov expected = registers->pov;
	uint64_t first = kiosk.frame;
	key(1, "pin inc_px on");
	run_for(120);
	assert_driver(DRIVER_VISITOR);
	run_for(20);
	assert_driver(DRIVER_PLAYLIST);
	assert_scene("silicon");
	assert_status("jammed", "[]");
	expected.player_x =
		(int16_t)((expected.player_x - (kiosk.frame - first)) & RAYBOX_PLAYER_MAX);
	assert_true(raybox_pov_equal(&registers->pov, &expected));
	key(1, "pin inc_px off");
	run_for(3);
	assert_int_not_equal(registers->pov.facing_x, expected.facing_x);
}

static void a_view_that_meets_a_visitor_s_demo_pin_shows_after_the_visit(void **state)
{
	key(1, "pin inc_px on");
	run_for(0.5);
	sim_script("pov 5.5 3.5 --angle 30");
	key(1, "pin inc_px off");
	run_for(5.1);
	assert_driver(DRIVER_SCRIPT);
	assert_view(5.5, 3.5, 30, 0);
}

static void a_press_between_frames_counts_once(void **state)
{
	struct raybox_pov expected = registers->pov;

	key(1, "pin inc_py on");
	key(1, "pin inc_py off");
	sim_wake(NS_PER_S / 20);
	run_for(1);
	expected.player_y--;
	assert_true(raybox_pov_equal(&registers->pov, &expected));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_SCENE(whatever_a_script_asks_during_a_visit_outlasts_it),
		USUAL(a_visitor_has_the_screen_until_idle_and_is_warned),
		WITH_SCENE(a_visit_over_a_script_takes_its_changes_with_it),
		WITH_SCENE(a_script_s_own_beam_view_comes_back),
		WITH_SCENE(a_script_adopts_a_teacher_s_pause_but_not_a_visitor_s),
		WITH_SCENE(moving_leaves_a_paused_beam),
		USUAL(a_paused_beam_waits_for_a_teacher),
		USUAL(letting_go_leaves_the_cat_on_screen),
		USUAL(a_script_that_dies_during_a_visit_leaves_nothing_on),
		USUAL(the_strongest_of_several_controls_counts),
		USUAL(each_control_has_its_own_clock),
		WITH_SCENE(a_visitor_s_reset_is_black_for_five_seconds),
		USUAL(no_way_to_a_reset_is_black_for_longer_or_leaves_a_jam),
		cmocka_unit_test(a_demo_pin_drifts_exactly_and_for_ever),
		USUAL(a_view_that_meets_a_visitor_s_demo_pin_shows_after_the_visit),
		USUAL(a_press_between_frames_counts_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
