/* The playlist, scripts, the order of commands and the hours, in simulated time. */
#include "kiosk_fixture.h"

/* The playlist */

static void the_default_playlist_tours_every_scene_and_the_beam_in_one_mode(void **state)
{
	unsigned seen = 0;

	config_set_defaults(&config);
	sim_start(NULL);
	assert_true(view_moves_in(3));
	assert_true(frame()->registers.value[RAYBOX_SKY] == 0x39 &&
		    frame()->registers.value[RAYBOX_FLOOR] == 0x15);
	for (int second = 0; second < 300; second++) {
		sim_wake(NS_PER_S);
		seen |= beam->on ? 16 : 1U << (kiosk.stage.scene.type - scene_default().type);
		assert_ptr_equal(kiosk.display_timing, &raybox_timing);
	}
	assert_int_equal(seen, 31);
}

static void each_entry_gets_its_time(void **state)
{
	static const char *const expected[] = {"raybox", "nyancat", "silicon", "raybox"};

	for (size_t i = 0; i < COUNT_OF(expected); i++) {
		assert_scene(expected[i]);
		run_for(9.6);
		assert_scene(expected[i]);
		run_for(0.4);
	}
}

static void a_missing_animation_is_skipped_or_refused(void **state)
{
	start("gone:10, silicon:10");
	assert_scene("silicon");
	assert_int_equal(sim_command(ORIGIN_SCRIPT, 0, "scene gone"), -ENOENT);
	assert_driver(DRIVER_PLAYLIST);

	start("gone:1");
	assert_true(view_moves_in(3));
	assert_scene("raybox");
}

static void only_a_new_playlist_restarts_the_playlist(void **state)
{
	run_for(15);

	uint64_t clock = ((const struct nyancat *)(const void *)&kiosk.stage.other_chip)->clock;
	sim_set("kiosk", "idle", "9");
	sim_set("animations", "no_tear", "yes");
	sim_reload();
	run_for(1);
	assert_scene("nyancat");
	assert_true(((const struct nyancat *)(const void *)&kiosk.stage.other_chip)->clock > clock);
	run_for(4.5);
	assert_scene("silicon");
	sim_set("kiosk", "playlist", "compare, silicon");
	sim_reload();
	run_for(0.1);
	assert_scene("compare");
}

/* Scripts */

static void a_script_has_the_screen_until_it_falls_silent(void **state)
{
	script("sky 57");
	run_for(50);
	script("pin inc_px on");
	run_for(59);
	assert_driver(DRIVER_SCRIPT);
	run_for(2);
	assert_driver(DRIVER_PLAYLIST);
	assert_int_equal(pins_on(&kiosk.pins), 0);
	assert_true(view_moves_in(2));
}

static void a_hold_lasts_until_a_script_s_tour(void **state)
{
	script("hold");
	run_for(0.1);
	visitor("tour");
	assert_false(view_moves_in(1000));
	assert_true(sim.wake_ns == KIOSK_FOREVER);
	script("tour");
	assert_true(view_moves_in(2));
	assert_int_equal(sim_command(ORIGIN_VISITOR, 0, "hold"), -EPERM);

	sim_set("kiosk", "script_idle", "never");
	sim_reload();
	script("sky 1");
	run_for(100000);
	assert_driver(DRIVER_SCRIPT);
}

static void a_visitor_s_tour_ends_a_script_s_loan(void **state)
{
	script("sky 57");
	visitor("tour");
	assert_true(view_moves_in(2));
	assert_driver(DRIVER_PLAYLIST);
}

static void letting_go_of_nothing_borrows_nothing(void **state)
{
	static const char *const lines[] = {"pin debug off",    "pin reset off", "play stop",
					    "play forward off", "play map 0",    "beam off",
					    "screen on"};

	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		script(lines[i]);
		assert_driver(DRIVER_PLAYLIST);
	}
	key(1, "play forward off");
	assert_status("visits", "0");
}

static void a_script_inherits_only_the_scene_and_the_view(void **state)
{
	visitor("pin inc_px toggle");
	key(1, "play turn-left");
	key(2, "play crawl");
	visitor("play noclip toggle");
	visitor("play map toggle");
	visitor("play leak 5");
	visitor("beam on");
	run_for(1);
	script("pov 5.5 3.5 --angle 30");
	run_for(0.1);
	assert_false(view_moves_in(1));
	assert_view(5.5, 3.5, 30, 0);
	assert_ptr_equal(stage_picture(&kiosk.stage).type, &raybox_frame_type);
	assert_memory_equal(registers->value, raybox_reset_registers.value, RAYBOX_REGISTERS);
	assert_true(play_level(&kiosk.play, PLAY_CRAWL) == 0 &&
		    play_level(&kiosk.play, PLAY_NOCLIP) == 0);

	start("raybox:60:beam");
	script("reset");
	assert_false(beam->on);
}

static void moving_the_view_brings_the_maze_unless_the_cat_was_asked_for(void **state)
{
	run_for(11);
	assert_scene("nyancat");
	script("pov 5.5 3.5 --angle 30");
	sim_script("sync");
	assert_scene("raybox");
	script("scene nyancat");
	script("pov 5.5 3.5 --angle 60");
	sim_script("sync");
	assert_scene("nyancat");
	assert_ptr_equal(kiosk.display_timing, &nyancat_timing);
}

static void a_script_keeps_its_own_beam_view_and_no_other(void **state)
{
	start("nyancat, raybox, silicon:10:beam");
	sim_script("beam on;pov 5.5 3.5 --angle 30");
	assert_scene("raybox");
	assert_true(beam->on);
	sim_script("beam off;next");
	assert_true(beam->on);
	sim_script("pov 5.5 3.5 --angle 60");
	assert_false(beam->on);
}

static void tour_changes_nothing_while_the_playlist_runs(void **state)
{
	for (int i = 0; i < 4; i++) {
		run_for(3);
		script("tour");
		visitor("tour");
	}
	assert_scene("nyancat");
}

/* The order of commands */

static void the_last_write_of_a_colour_wins(void **state)
{
	static const char *const orders[] = {
		"pin reset on;pin reset off;sky 48",
		"pin reset on;sync;pin reset off;sky 48",
		"reset;sky 48",
		"play fire;sky 48",
		"play fire;sync;sky 48",
		"play sky 1;sky 48",
		"sky 47;play sky 1",
	};

	for (size_t i = 0; i < COUNT_OF(orders); i++) {
		sim_script("sky 1");
		sim_script(orders[i]);
		assert_int_equal(frame()->registers.value[RAYBOX_SKY], 48);
		run_for(1);
		assert_int_equal(frame()->registers.value[RAYBOX_SKY], 48);
	}
	sim_script("play fire;sync;sky 63");
	run_for(1);
	assert_int_equal(frame()->registers.value[RAYBOX_SKY], 63);
	sim_script("sky 48;pin reset on;pin reset off");
	assert_true(raybox_registers_equal(&frame()->registers, &raybox_reset_registers));
}

static void the_last_write_of_a_view_wins_and_none_is_lost(void **state)
{
	static const struct {
		const char *order;
		int drift;
	} cases[] = {
		{"pin inc_px on;pin inc_px off;pov 5.5 3.5 --angle 30", 0},
		{"pov 5.5 3.5 --angle 30;pin inc_px on;pin inc_px off", 1},
		{"reset;pov 5.5 3.5 --angle 30;pin inc_px on;pin inc_px off", 1},
		{"pov 5.5 3.5 --angle 0;play look -30;pin inc_px on;pin inc_px off", 1},
		{"play look 10;play zoom 5;pov 5.5 3.5 --angle 30", 0},
		{"play forward;play stop;pov 5.5 3.5 --angle 30", 0},
		{"play fire;sync;pov 5.5 3.5 --angle 30", 0},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		sim_script("pov 9.5 9.5 --angle 100");
		sim_script(cases[i].order);
		assert_view(5.5, 3.5, 30, cases[i].drift);
		assert_false(view_moves_in(1));
	}
}

static void a_command_changes_no_picture_before_its_frame(void **state)
{
	static const char *const commands[] = {"scene compare", "beam on", "beam off",
					       "scene nyancat"};
	static struct canvas before;

	sim_script("scene nyancat");
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		before = *stage_screenshot(&kiosk.stage);
		script(commands[i]);
		assert_true(memcmp(&before, stage_screenshot(&kiosk.stage), sizeof(before)) == 0);
		sim_script("sync");
		assert_true(memcmp(&before, stage_screenshot(&kiosk.stage), sizeof(before)) != 0);
	}
}

/* Running for a month */

static void a_dark_exhibit_sleeps_until_it_is_touched(void **state)
{
	frame_loop_set_closed(&loop, true);
	run_for(0.1);
	assert_true(!kiosk_screen_is_on(&kiosk) && sim.wake_ns == KIOSK_FOREVER);
	run_for(10000);
	visitor("next");
	assert_true(kiosk_screen_is_on(&kiosk));
	run_for(4.9);
	assert_true(kiosk_screen_is_on(&kiosk));
	run_for(0.3);
	assert_true(!kiosk_screen_is_on(&kiosk) && sim.wake_ns == KIOSK_FOREVER);

	sim_script("sky 3");
	assert_true(frame()->registers.value[RAYBOX_SKY] == 3 && !kiosk_screen_is_on(&kiosk));
	sim_script("tour;screen on");
	assert_true(view_moves_in(2));
	frame_loop_set_closed(&loop, false);
	visitor("play fire");
	sim_script("screen off");
	assert_status("dark", "true");
	sim_script("screen auto");
	assert_status("dark", "false");
}

static void a_running_beam_stands_still_in_the_dark(void **state)
{
	start("raybox:60:beam");
	sim_script("screen off");

	int64_t clocks = beam->time.clocks;
	run_for(3 * 86400);
	assert_status("dark", "true");
	assert_int_equal(beam->time.clocks, clocks);
}

static void visits_are_counted_and_timed(void **state)
{
	key(1, "play forward");
	run_for(7);
	key(1, "play forward off");
	run_for(3);
	visitor("play fire");
	assert_status("visits", "1");
	run_for(10);
	assert_true(sim.visits_logged == 1 && fabs(sim.last_visit_seconds - 10) < 0.1);
	visitor("next");
	run_for(2);
	visitor("next");
	assert_driver(DRIVER_PLAYLIST);
	run_for(10);
	assert_int_equal(sim.visits_logged, 2);
	assert_status("visits", "2");
	assert_status("played", "12");
}

static void a_visit_goes_on_when_its_loan_is_ended(void **state)
{
	frame_loop_set_closed(&loop, true);
	for (int i = 0; i < 2; i++) {
		visitor("play fire");
		visitor("tour");
		assert_status("dark", "false");
		visitor("play fire");
		sim_script("sky 3");
		assert_status("dark", "false");
	}
	run_for(5.1);
	assert_status("dark", "true");
	assert_status("visits", "1");
}

static void status_gives_the_view_as_it_is_typed(void **state)
{
	sim_script("pov 5.5 3.25 --angle -90 --zoom 1.5");
	assert_status("x", "5.5");
	assert_status("y", "3.25");
	assert_status("angle", "270.0");
	assert_status("zoom", "1.5");
	assert_status("in_wall", "true");
	sim_script("pov 17.5 1.5 --angle 0");
	assert_status("in_wall", "false");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_default_playlist_tours_every_scene_and_the_beam_in_one_mode),
		USUAL(each_entry_gets_its_time),
		cmocka_unit_test(a_missing_animation_is_skipped_or_refused),
		USUAL(only_a_new_playlist_restarts_the_playlist),
		USUAL(a_script_has_the_screen_until_it_falls_silent),
		USUAL(a_hold_lasts_until_a_script_s_tour),
		USUAL(a_visitor_s_tour_ends_a_script_s_loan),
		USUAL(letting_go_of_nothing_borrows_nothing),
		USUAL(a_script_inherits_only_the_scene_and_the_view),
		USUAL(moving_the_view_brings_the_maze_unless_the_cat_was_asked_for),
		cmocka_unit_test(a_script_keeps_its_own_beam_view_and_no_other),
		USUAL(tour_changes_nothing_while_the_playlist_runs),
		WITH_SCENE(the_last_write_of_a_colour_wins),
		WITH_SCENE(the_last_write_of_a_view_wins_and_none_is_lost),
		USUAL(a_command_changes_no_picture_before_its_frame),
		USUAL(a_dark_exhibit_sleeps_until_it_is_touched),
		cmocka_unit_test(a_running_beam_stands_still_in_the_dark),
		USUAL(visits_are_counted_and_timed),
		USUAL(a_visit_goes_on_when_its_loan_is_ended),
		USUAL(status_gives_the_view_as_it_is_typed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
