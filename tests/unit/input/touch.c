#include "input/controls/touch.h"

#include "base/clock.h"
#include "heard.h"

static struct touch touch;

/* 800x400, with the placard on its right. */
static int set_up_screen(void **state)
{
	set_up(state);
	heard.screen = (struct screen_geometry){800, 400, .placard = {600, 0, 200, 400}};
	touch = (struct touch){.input = &input, .source = &first};
	return 0;
}

static void move(unsigned slot, int x, int y)
{
	touch_move(&touch, slot, x / 800.0, y / 400.0, NS_PER_S);
}

static void lift(unsigned slot)
{
	touch_lift(&touch, slot, NS_PER_S);
}

static void a_drag_is_as_strong_each_way_on_a_wide_screen(void **state)
{
	move(0, 300, 200);
	move(0, 315, 185);
	expect_nothing();
	move(0, 360, 140);
	expect_play(PLAY_TURN_RIGHT, 0.5);
	expect_play(PLAY_FORWARD, 0.5);
	lift(0);
	assert_string_equal(movements(), "");
	assert_non_null(strstr(heard.events, "event=release finger=0 action=forward"));
}

static void drags_follow_the_picture_round(void **state)
{
	/* A drag to the screen's right, as the picture turns clockwise under it. */
	static const char *const wanted[2][4] = {{"turn-right", "forward", "turn-left", "back"},
						 {"turn-right", "back", "turn-left", "forward"}};

	for (int i = 0; i < 8; i++) {
		config.controls.flipped = i >= 4;
		heard.screen.quarter_turns = i % 4;
		move(0, 300, 200);
		move(0, 400, 200);
		assert_string_equal(movements(), wanted[i / 4][i % 4]);
		lift(0);
	}
}

static void only_a_short_still_touch_on_the_placard_is_a_tap(void **state)
{
	move(0, 599, 200);
	lift(0);
	move(0, 700, 200);
	touch_lift(&touch, 0, 4 * NS_PER_S);
	expect_nothing();

	move(0, 601, 200);
	move(0, 590, 205);
	lift(0);
	lift(0);
	expect(COMMAND_NEXT);

	move(0, 700, 200);
	move(0, 600, 200);
	move(0, 700, 200);
	lift(0);
	expect_play(PLAY_TURN_LEFT, 1);
	expect_play(PLAY_TURN_LEFT, 0);
	expect_play(PLAY_TURN_LEFT, 0);
	expect_nothing();
}

static void a_whole_hand_on_the_placard_is_one_tap(void **state)
{
	for (unsigned slot = 0; slot < 5; slot++)
		move(slot, 700, 50 * (int)slot);
	for (unsigned slot = 0; slot < 5; slot++)
		lift(slot);
	expect(COMMAND_NEXT);
	expect_nothing();
}

static void a_wandering_ghost_is_one_hold_and_in_no_fingers_way(void **state)
{
	static const int wander[] = {100, 140, 100, 60, 101, 150};

	for (size_t i = 0; i < COUNT_OF(wander); i++)
		move(0, wander[i], 100);
	assert_int_equal(heard.count, 5);
	for (int i = 0; i < heard.count; i++) {
		assert_int_equal(heard.commands[i].control, heard.commands[0].control);
		assert_true(heard.commands[i].play.amount > 0);
	}
	heard.checked = heard.count;
	move(1, 700, 100);
	lift(1);
	expect(COMMAND_NEXT);
	move(1, 300, 300);
	move(1, 200, 300);
	assert_int_not_equal(expect_play(PLAY_TURN_LEFT, 1), heard.commands[0].control);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_drag_is_as_strong_each_way_on_a_wide_screen,
				       set_up_screen),
		cmocka_unit_test_setup(drags_follow_the_picture_round, set_up_screen),
		cmocka_unit_test_setup(only_a_short_still_touch_on_the_placard_is_a_tap,
				       set_up_screen),
		cmocka_unit_test_setup(a_whole_hand_on_the_placard_is_one_tap, set_up_screen),
		cmocka_unit_test_setup(a_wandering_ghost_is_one_hold_and_in_no_fingers_way,
				       set_up_screen),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
