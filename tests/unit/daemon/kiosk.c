/* Who is in charge, in simulated time. */
#include "kiosk/kiosk.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "chips/nyancat/nyancat.h"
#include "config.h"
#include "unit.h"

static struct config config;
static struct kiosk kiosk;
static const struct raybox_registers *const registers = &kiosk.stage.raybox.registers;

static const struct raybox_frame *frame(void)
{
	return kiosk.stage.shown.picture.frame;
}

static int start(const char *playlist)
{
	const char *overrides[] = {playlist, "kiosk.idle=5", "animations.folder=/nonexistent"};
	struct config_sources sources = {.file = "/dev/null", overrides, COUNT_OF(overrides)};
	struct problem problem;

	kiosk_finish(&kiosk);
	memset(&kiosk, 0, sizeof(kiosk));
	assert_int_equal(config_load(&config, &sources, &problem), 0);
	return kiosk_init(&kiosk, (struct kiosk_host){scene_load, log_message}, &config.kiosk,
			  &config.animations, NULL, 1, &problem);
}

static int start_usual(void **state)
{
	return start("kiosk.playlist=raybox:10, nyancat:10, silicon:10");
}

static int try_command(enum command_origin origin, const char *text)
{
	static struct parsed_command parsed;
	struct problem problem;
	char line[100];

	snprintf(line, sizeof(line), "%s", text);
	assert_int_equal(command_parse(line, &parsed, &problem), 1);
	return kiosk_take(&kiosk, &parsed.command, origin, "a test", &problem);
}

static void visitor(const char *text)
{
	assert_int_equal(try_command(ORIGIN_VISITOR, text), 0);
}

static void script(const char *text)
{
	assert_int_equal(try_command(ORIGIN_SCRIPT, text), 0);
}

static void run_for(double seconds)
{
	for (uint64_t ns = 0; ns < (uint64_t)(seconds * NS_PER_S); ns += kiosk_frame_ns(&kiosk))
		kiosk_advance(&kiosk, 1);
}

static bool view_moves_in(double seconds)
{
	struct raybox_pov before = registers->pov;

	run_for(seconds);
	return !raybox_pov_equal(&before, &registers->pov);
}

static void the_default_playlist_tours_four_scenes_in_one_mode(void **state)
{
	struct problem problem;
	unsigned seen = 0;

	memset(&kiosk, 0, sizeof(kiosk));
	config_set_defaults(&config);
	assert_int_equal(kiosk_init(&kiosk, (struct kiosk_host){scene_load, log_message},
				    &config.kiosk, &config.animations, NULL, 1, &problem),
			 0);
	assert_true(view_moves_in(3));
	for (int second = 0; second < 600; second++) {
		kiosk_advance(&kiosk, 60);
		seen |= 1U << (kiosk.stage.scene.type - scene_default().type);
		assert_ptr_equal(kiosk.display_timing, &raybox_timing);
	}
	assert_int_equal(seen, 15);
}

static void each_entry_gets_its_time(void **state)
{
	static const char *const expected[] = {"raybox", "nyancat", "silicon", "raybox"};

	run_for(0.2);
	for (size_t i = 0; i < COUNT_OF(expected); i++) {
		assert_string_equal(kiosk.stage.scene.name.text, expected[i]);
		run_for(9.6);
		assert_string_equal(kiosk.stage.scene.name.text, expected[i]);
		run_for(0.4);
	}
}

static void a_visitor_takes_over_until_idle(void **state)
{
	run_for(2);
	visitor("pin debug on");
	visitor("pin debug off");
	assert_false(view_moves_in(4.8));
	assert_in_range(kiosk_still_for_ns(&kiosk), 1, NS_PER_S / 4);
	assert_true(view_moves_in(2));
	assert_int_equal(kiosk.driver, DRIVER_PLAYLIST);
}

static void a_held_button_drifts_exactly_and_keeps_the_playlist_away(void **state)
{
	run_for(2);

	struct raybox_pov expected = registers->pov;
	visitor("pin inc_px on");
	for (int i = 0; i < 100; i++)
		kiosk_advance(&kiosk, 1 + i % 10);
	expected.player_x -= 550;
	assert_true(raybox_pov_equal(&registers->pov, &expected));
	assert_int_equal(kiosk.driver, DRIVER_VISITOR);
}

static void a_jammed_button_does_not_stop_the_exhibit(void **state)
{
	visitor("pin reset on");
	run_for(1);
	kiosk_advance(&kiosk, 590 * 60);
	assert_in_range(kiosk_still_for_ns(&kiosk), 1, 20 * NS_PER_S);
	assert_true(view_moves_in(20));
}

static void a_press_between_frames_counts_once(void **state)
{
	run_for(2);

	struct raybox_pov expected = registers->pov;
	visitor("pin inc_py on");
	visitor("pin inc_py off");
	kiosk_advance(&kiosk, 3);
	run_for(1);
	expected.player_y--;
	assert_true(raybox_pov_equal(&registers->pov, &expected));
}

static void a_script_holds_until_its_tour(void **state)
{
	script("pov 5.5 3.5 --angle 30");
	run_for(0.1);
	visitor("pin debug on");
	visitor("pin debug off");
	visitor("tour");
	assert_false(view_moves_in(60));
	assert_string_equal(kiosk.stage.scene.name.text, "raybox");
	assert_true(kiosk_still_for_ns(&kiosk) == KIOSK_FOREVER);
	script("pin inc_px on");
	script("tour");
	assert_int_equal(pins_held(&kiosk.pins), 0);
	assert_true(view_moves_in(2));
}

static void a_toggle_that_a_visitor_leaves_on_ends_with_the_visit(void **state)
{
	visitor("pin debug toggle");
	run_for(1);
	assert_true(frame()->debug);
	run_for(5);
	assert_false(frame()->debug);
	visitor("pin inc_px toggle");
	run_for(6);
	assert_int_equal(kiosk.driver, DRIVER_PLAYLIST);
	visitor("pin debug on");
	run_for(6);
	assert_true(frame()->debug);
}

static void a_script_inherits_nothing_that_a_visitor_left_going(void **state)
{
	visitor("pin inc_px toggle");
	visitor("play turn-left on");
	visitor("play map toggle");
	visitor("beam on");
	run_for(1);
	script("pov 5.5 3.5 --angle 30");
	run_for(0.1);
	assert_false(view_moves_in(1));
	assert_ptr_equal(stage_picture(&kiosk.stage).type, &raybox_frame_type);
	assert_true(kiosk_still_for_ns(&kiosk) == KIOSK_FOREVER);
}

static void a_command_changes_no_picture_before_its_frame(void **state)
{
	static const char *const commands[] = {"scene compare", "beam on", "beam off",
					       "scene nyancat"};
	static struct canvas before;

	script("scene nyancat");
	run_for(0.1);
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		before = *stage_screenshot(&kiosk.stage);
		script(commands[i]);
		assert_true(memcmp(&before, stage_screenshot(&kiosk.stage), sizeof(before)) == 0);
		kiosk_advance(&kiosk, 1);
		assert_true(memcmp(&before, stage_screenshot(&kiosk.stage), sizeof(before)) != 0);
	}
}

static void moving_the_view_brings_the_maze_unless_the_cat_was_asked_for(void **state)
{
	run_for(11);
	assert_string_equal(kiosk.stage.scene.name.text, "nyancat");
	script("pov 5.5 3.5 --angle 30");
	assert_string_equal(kiosk.stage.scene.name.text, "raybox");
	script("scene nyancat");
	script("pov 5.5 3.5 --angle 60");
	assert_string_equal(kiosk.stage.scene.name.text, "nyancat");
	assert_ptr_equal(kiosk.display_timing, &nyancat_timing);
}

static void writes_wait_for_the_latch(void **state)
{
	script("reset");
	script("sky 3");
	kiosk_advance(&kiosk, 1);
	assert_int_equal(registers->value[RAYBOX_SKY], raybox_reset_registers.value[RAYBOX_SKY]);
	assert_int_not_equal(kiosk.settled_generation, kiosk.generation);
	kiosk_advance(&kiosk, 1);
	assert_int_equal(frame()->registers.value[RAYBOX_SKY], 3);
	assert_int_equal(kiosk.settled_generation, kiosk.generation);
}

static void a_missing_animation_is_skipped_or_refused(void **state)
{
	assert_int_equal(start("kiosk.playlist=gone:10, silicon:10"), 0);
	assert_string_equal(kiosk.stage.scene.name.text, "silicon");
	assert_true(try_command(ORIGIN_SCRIPT, "scene gone") < 0);
	assert_int_equal(kiosk.driver, DRIVER_PLAYLIST);

	assert_int_equal(start("kiosk.playlist=gone:1"), 0);
	assert_true(view_moves_in(3));
	assert_string_equal(kiosk.stage.scene.name.text, "raybox");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_default_playlist_tours_four_scenes_in_one_mode),
		cmocka_unit_test_setup(each_entry_gets_its_time, start_usual),
		cmocka_unit_test_setup(a_visitor_takes_over_until_idle, start_usual),
		cmocka_unit_test_setup(a_held_button_drifts_exactly_and_keeps_the_playlist_away,
				       start_usual),
		cmocka_unit_test_setup(a_jammed_button_does_not_stop_the_exhibit, start_usual),
		cmocka_unit_test_setup(a_press_between_frames_counts_once, start_usual),
		cmocka_unit_test_setup(a_script_holds_until_its_tour, start_usual),
		cmocka_unit_test_setup(a_toggle_that_a_visitor_leaves_on_ends_with_the_visit,
				       start_usual),
		cmocka_unit_test_setup(moving_the_view_brings_the_maze_unless_the_cat_was_asked_for,
				       start_usual),
		cmocka_unit_test_setup(a_script_inherits_nothing_that_a_visitor_left_going,
				       start_usual),
		cmocka_unit_test_setup(a_command_changes_no_picture_before_its_frame, start_usual),
		cmocka_unit_test_setup(writes_wait_for_the_latch, start_usual),
		cmocka_unit_test(a_missing_animation_is_skipped_or_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
