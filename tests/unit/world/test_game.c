#include <errno.h>

#include "base/random.h"
#include "game.h"
#include "world/maze.h"

#define assert_near(a, b) assert_float_equal(a, b, 0.004)

static struct game game;

/* Row 11 is open from column 2 to column 14. */
static double cells_in_a_second(const char *first, const char *second, int frames)
{
	game_start(&game, 2.5, 11.5, 90);
	game_say(&game, "noclip");
	game_say(&game, first);
	game_say(&game, second);

	struct pose pose = game_run(&game, 1, frames);
	return hypot(pose.x - 2.5, pose.y - 11.5);
}

static void speeds_are_per_second_at_any_frame_rate(void **state)
{
	static const int rates[] = {10, 50, 60, 73, 240, 1000};

	for (size_t i = 0; i < COUNT_OF(rates); i++) {
		assert_near(cells_in_a_second("forward", "run off", rates[i]), 3.5);
		assert_near(cells_in_a_second("forward", "run", rates[i]), 3.5 * 5 / 3);
		assert_near(cells_in_a_second("forward", "crawl toggle", rates[i]), 3.5 / 6);
		assert_near(cells_in_a_second("forward", "left", rates[i]), 3.5);
		assert_near(cells_in_a_second("forward", "back", rates[i]), 0);
		assert_near(cells_in_a_second("back 0.1", "crawl", rates[i]), 0.35 / 6);
		assert_near(cells_in_a_second("forward", "turn-left", rates[i]), 7 * sin(0.5));
		assert_near(game_run(&game, 0, 0).heading, M_PI / 2 + 1);
	}
}

static void it_slides_along_a_wall(void **state)
{
	game_start(&game, 7.5, 1.5, 135);
	game_say(&game, "forward");

	struct pose pose = game_run(&game, 1, 60);
	assert_near(pose.y, 1 + MAZE_BODY_RADIUS);
	assert_near(pose.x, 7.5 + 3.5 * M_SQRT1_2);
}

static void it_slips_round_a_corner_that_it_clips(void **state)
{
	game_start(&game, 7.5, 11.9, 90);
	game_say(&game, "forward");
	assert_true(game_run(&game, 1.5, 90).x > 12);
}

static void no_play_gets_through_or_against_a_wall(void **state)
{
	static const char *const moves[] = {"forward toggle", "back toggle", "left toggle",
					    "right toggle",   "run toggle",  "look 45",
					    "look -77"};
	uint64_t random = 1;

	game_start(&game, 11.5, 10.5, 0);
	for (int i = 0; i < 50000; i++) {
		game_say(&game, moves[random_below(&random, COUNT_OF(moves))]);

		struct pose pose = game_run(&game, random_below(&random, 400) / 1000.0, 1);
		assert_true(pose.x > 1 && pose.x < 15 && pose.y > 1 && pose.y < 15);
		for (int way = 0; way < 8; way++)
			assert_true(distance_to_wall(&raybox_stock_rom, pose.x, pose.y,
						     way * M_PI / 4) > 0.27);
	}
}

static void noclip_enters_a_wall_and_the_player_can_walk_out(void **state)
{
	game_start(&game, 7.5, 10.5, 90);
	game_say(&game, "noclip on");
	game_say(&game, "forward");
	assert_near(game_run(&game, 1 / 3.5, 10).x, 8.5);
	game_say(&game, "noclip off");
	assert_near(game_run(&game, 2, 120).x, 10 - MAZE_BODY_RADIUS);
}

static void a_tap_between_two_frames_moves_for_one(void **state)
{
	game_start(&game, 2.5, 11.5, 90);
	game_say(&game, "forward on");
	game_say(&game, "forward off");
	assert_near(pose_from_pov(&game.registers.pov).x, 2.5 + 3.5 / 60);
	assert_near(game_run(&game, 1, 10).x, 2.5 + 3.5 / 60);
	assert_false(play_is_busy(&game.play));
}

static void with_nothing_asked_any_registers_stay_exactly(void **state)
{
	struct raybox_registers odd = {{31000, 3, -1024, 5, 0, 999}, {1, 2, 63}};

	game_start(&game, 2.5, 11.5, 90);
	game_say(&game, "forward");
	game_run(&game, 0.1, 6);
	game_say(&game, "stop");
	game_say(&game, "run");
	game_say(&game, "map");
	game.registers = odd;
	game_run(&game, 1, 60);
	assert_true(raybox_registers_equal(&game.registers, &odd));
	assert_false(play_is_busy(&game.play));
}

static void it_goes_on_from_what_another_wrote(void **state)
{
	game_start(&game, 2.5, 11.5, 90);
	game_say(&game, "forward");
	game_run(&game, 0.5, 30);
	game.registers.pov = raybox_pov_look(13.5, 9.5, M_PI, 1.5);

	struct pose pose = game_run(&game, 1, 60);
	assert_near(pose.x, 13.5);
	assert_near(pose.y, 6);
	assert_near(pose.zoom, 1.5);
}

static void the_flash_fades_to_just_what_was_there_even_while_drifting(void **state)
{
	game_start(&game, 2.5, 11.5, 30);

	struct raybox_registers before = game.registers;
	game_say(&game, "fire");
	assert_true(game_run(&game, 0.01, 1).zoom < 0.85);
	assert_int_equal(game.registers.value[RAYBOX_SKY], 63);
	assert_int_equal(game.registers.value[RAYBOX_FLOOR], 63);
	assert_int_equal(game.registers.value[RAYBOX_LEAK], 0);
	for (int frame = 0; play_is_busy(&game.play); frame++) {
		assert_in_range(frame, 0, 15);
		game.registers.pov.player_x--;
		before.pov.player_x--;
		game_run(&game, 1.0 / 60, 1);
	}
	assert_true(raybox_registers_equal(&game.registers, &before));
}

static void colours_and_leak_wrap_and_zoom_stops(void **state)
{
	game_start(&game, 2.5, 11.5, 90);
	game_say(&game, "sky 2");
	game_say(&game, "floor 30");
	game_say(&game, "leak -1");
	game_say(&game, "zoom 5");
	assert_near(game_run(&game, 0.1, 6).zoom, exp(0.1));
	assert_memory_equal(game.registers.value, ((uint8_t[]){0x17, 8, 63}), 3);
	game_say(&game, "zoom-in");
	assert_near(game_run(&game, 5, 300).zoom, 2);
	game_say(&game, "zoom-in off");
	game_say(&game, "zoom-out");
	assert_near(game_run(&game, 5, 300).zoom, 0.25);
}

static void wrong_words_are_refused(void **state)
{
	static char *wrong[][3] = {
		{NULL},        {"dance"},       {"forward", "2"}, {"forward", "on", "off"},
		{"look"},      {"look", "nan"}, {"sky", "0.5"},   {"leak", "64"},
		{"fire", "1"},
	};
	struct play_command command;
	struct problem problem;

	for (size_t i = 0; i < COUNT_OF(wrong); i++) {
		int count = !!wrong[i][0] + !!wrong[i][1] + !!wrong[i][2];

		assert_int_equal(play_command_parse(count, wrong[i], &command, &problem), -EINVAL);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(speeds_are_per_second_at_any_frame_rate),
		cmocka_unit_test(it_slides_along_a_wall),
		cmocka_unit_test(it_slips_round_a_corner_that_it_clips),
		cmocka_unit_test(no_play_gets_through_or_against_a_wall),
		cmocka_unit_test(noclip_enters_a_wall_and_the_player_can_walk_out),
		cmocka_unit_test(a_tap_between_two_frames_moves_for_one),
		cmocka_unit_test(with_nothing_asked_any_registers_stay_exactly),
		cmocka_unit_test(it_goes_on_from_what_another_wrote),
		cmocka_unit_test(the_flash_fades_to_just_what_was_there_even_while_drifting),
		cmocka_unit_test(colours_and_leak_wrap_and_zoom_stops),
		cmocka_unit_test(wrong_words_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
