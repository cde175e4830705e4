#include "heard.h"

static void down(const struct input_source *source, unsigned code)
{
	input_state_key(&input, source, code, KEY_CHANGE_DOWN);
}

static void up(const struct input_source *source, unsigned code)
{
	input_state_key(&input, source, code, KEY_CHANGE_UP);
}

static void every_default_binding_parses(void **state)
{
	for (unsigned code = 0; code < KEY_CNT; code++) {
		const struct action *action = keymap_key(&input.keymap, code, 0);

		assert_int_equal(action->kind != ACTION_NONE, action->text != NULL);
	}
}

static void each_key_of_each_device_holds_under_its_own_number(void **state)
{
	down(&first, KEY_W);
	down(&first, KEY_UP);
	down(&second, KEY_W);
	up(&first, KEY_W);

	uint32_t w = expect_play(PLAY_FORWARD, 1), arrow = expect_play(PLAY_FORWARD, 1);
	uint32_t other = expect_play(PLAY_FORWARD, 1);
	assert_true(w && arrow && other && w != arrow && w != other && arrow != other);
	assert_int_equal(expect_play(PLAY_FORWARD, 0), w);
	expect_nothing();
}

static void unplugging_lets_go_of_only_that_device(void **state)
{
	down(&first, KEY_R);
	down(&second, KEY_LEFTBRACE);
	input_state_release(&input, &first);

	uint32_t reset = expect_pin(PIN_RESET, true);
	expect_pin(PIN_INC_PX, true);
	assert_int_equal(expect_pin(PIN_RESET, false), reset);
	expect_nothing();
}

static void more_keys_than_there_is_room_for_leave_nothing_stuck(void **state)
{
	for (unsigned code = 0; code < 2 * HELD_KEYS_MAX; code++)
		input_state_set(&input, &first, code, action_of_movement(PLAY_BACK), 1);
	assert_string_equal(movements(), "back");
	input_state_release(&input, &first);
	assert_string_equal(movements(), "");
}

static void bound_keys_are_events_and_report_is_nothing_else(void **state)
{
	configure("input", "key_f1", "Report");
	down(&first, KEY_F1);
	input_state_key(&input, &first, KEY_F1, KEY_CHANGE_REPEAT);
	up(&first, KEY_F1);
	expect_nothing();
	expect_events("event=press key=KEY_F1 action=Report device=first "
		      "event=release key=KEY_F1 action=Report device=first ");
	down(&second, KEY_N);
	input_state_release(&input, &second);
	expect_events("event=press key=KEY_N action=next device=second "
		      "event=release key=KEY_N action=next device=second ");
}

static void unbound_keys_are_never_events(void **state)
{
	configure("input", "key_r", "none");
	for (unsigned code = KEY_ESC; code < KEY_CNT; code++) {
		if (keymap_key(&input.keymap, code, 0)->kind != ACTION_NONE)
			continue;
		down(&first, code);
		up(&first, code);
	}
	down(&first, KEY_R);
	expect_events("");
}

static void the_placard_is_told_keys_that_the_device_has(void **state)
{
	struct controls_present present = {0};
	bool keys[KEY_CNT] = {[KEY_POWER] = true};

	configure("input", "key_n", "none");
	configure("input", "key_f1", "next");
	keymap_describe(&input.keymap, CONTROL_KEYBOARD, keys, 0, &present);
	assert_false(present.has[CONTROL_KEYBOARD]);
	keys[KEY_W] = keys[KEY_UP] = keys[KEY_N] = keys[KEY_F1] = true;
	keymap_describe(&input.keymap, CONTROL_KEYBOARD, keys, 0, &present);
	assert_true(present.has[CONTROL_KEYBOARD]);
	assert_string_equal(present.keys[CONTROL_KEYBOARD][PURPOSE_WALK], "UP");
	assert_string_equal(present.keys[CONTROL_KEYBOARD][PURPOSE_NEXT], "F1");
	assert_string_equal(present.keys[CONTROL_KEYBOARD][PURPOSE_BEAM], "");
	keys[BTN_TR2] = true;
	keymap_describe(&input.keymap, CONTROL_STICK, keys, BTN_SOUTH, &present);
	assert_string_equal(present.keys[CONTROL_STICK][PURPOSE_NEXT], "10");
}

static void stray_input_says_nothing(void **state)
{
	static const unsigned strays[] = {KEY_POWER, KEY_SLEEP,    KEY_ESC, KEY_F2,
					  KEY_SYSRQ, KEY_LEFTCTRL, KEY_CNT};

	for (size_t i = 0; i < COUNT_OF(strays); i++) {
		down(&first, strays[i]);
		up(&first, strays[i]);
	}
	up(&first, KEY_W);
	up(&first, KEY_N);
	for (int i = 0; i < 100; i++)
		input_state_motion(&input, &first, REL_X, i % 2 ? 3 : -3);
	input_state_motion(&input, &first, REL_Y, 500);
	expect_nothing();
}

static void steps_repeat_and_toggles_do_not(void **state)
{
	static const unsigned keys[] = {KEY_N, KEY_TAB, KEY_GRAVE, KEY_W, KEY_M, KEY_9, KEY_DOT};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		down(&first, keys[i]);
	heard.checked = heard.count;
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		input_state_key(&input, &first, keys[i], KEY_CHANGE_REPEAT);
	expect_play(PLAY_LEAK, 1);
	assert_int_equal(expect(COMMAND_BEAM)->beam.action, BEAM_STEP_LINES);
	expect_nothing();
	assert_int_equal(heard.captures, 1);
}

static void a_stuck_key_stops_repeating(void **state)
{
	down(&first, KEY_9);
	for (int i = 0; i < 30 * 120 + 1; i++) {
		heard.count = 0;
		input_state_key(&input, &first, KEY_9, KEY_CHANGE_REPEAT);
		assert_int_equal(heard.count, i < 30 * 120);
	}
}

static void held_keys_choose_and_multiply_the_wheel(void **state)
{
	input_state_motion(&input, &second, REL_WHEEL, 1);
	expect_play(PLAY_ZOOM, 1);
	down(&first, KEY_2);
	down(&first, KEY_LEFTCTRL);
	input_state_motion(&input, &second, REL_WHEEL, -1);
	expect_play(PLAY_LEAK, -2);
	down(&first, KEY_0);
	down(&first, KEY_LEFTSHIFT);
	input_state_motion(&input, &second, REL_WHEEL, 1);
	expect_play(PLAY_RUN, 1);
	expect_play(PLAY_SKY, 8);
}

static void the_mouse_looks_along_the_chosen_axis(void **state)
{
	input_state_motion(&input, &first, REL_X, 100);
	expect_play(PLAY_LOOK, 11.46);
	input_state_motion(&input, &first, REL_X, -1);
	expect_play(PLAY_LOOK, -0.11);
	config.controls.vertical_mouse = true;
	config.controls.mouse_percent = 50;
	input_state_motion(&input, &first, REL_X, 100);
	input_state_motion(&input, &first, REL_Y, 100);
	expect_play(PLAY_LOOK, 5.73);
	expect_nothing();
}

static void a_flipped_monitor_swaps_sides_and_colours(void **state)
{
	config.controls.flipped = true;
	down(&first, KEY_A);
	down(&first, KEY_RIGHT);
	down(&first, KEY_W);
	down(&first, KEY_KP9);
	input_state_motion(&input, &first, REL_X, 100);
	expect_play(PLAY_RIGHT, 1);
	expect_play(PLAY_TURN_LEFT, 1);
	expect_play(PLAY_FORWARD, 1);
	expect_play(PLAY_FLOOR, 1);
	expect_play(PLAY_LOOK, -11.46);
}

static void keys_can_be_bound_and_unbound(void **state)
{
	configure("input", "key_r", "None");
	configure("input", "key_f1", "sky 3");
	configure("input", "btn_z", "play back");
	down(&first, KEY_R);
	down(&first, KEY_F1);
	assert_int_equal(expect(COMMAND_SPI)->spi.port, RAYBOX_PORT_REGISTERS);
	down(&first, BTN_Z);
	up(&first, BTN_Z);
	expect_play(PLAY_BACK, 1);
	expect_play(PLAY_BACK, 0);
}

static void a_keyboard_s_media_keys_are_named_only_if_nothing_else_serves(void **state)
{
	static const bool typing[KEY_CNT] = {[KEY_N] = true};
	static const bool media[KEY_CNT] = {[KEY_CHANNELUP] = true, [KEY_EXIT] = true};

	for (int order = 0; order < 2; order++) {
		struct controls_present present = {0};

		keymap_describe(&input.keymap, CONTROL_KEYBOARD, order ? typing : media, 0,
				&present);
		keymap_describe(&input.keymap, CONTROL_KEYBOARD, order ? media : typing, 0,
				&present);
		assert_string_equal(present.keys[CONTROL_KEYBOARD][PURPOSE_NEXT], "N");
		assert_string_equal(present.keys[CONTROL_KEYBOARD][PURPOSE_TOUR], "EXIT");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(every_default_binding_parses, set_up),
		cmocka_unit_test_setup(each_key_of_each_device_holds_under_its_own_number, set_up),
		cmocka_unit_test_setup(unplugging_lets_go_of_only_that_device, set_up),
		cmocka_unit_test_setup(more_keys_than_there_is_room_for_leave_nothing_stuck,
				       set_up),
		cmocka_unit_test_setup(bound_keys_are_events_and_report_is_nothing_else, set_up),
		cmocka_unit_test_setup(unbound_keys_are_never_events, set_up),
		cmocka_unit_test_setup(the_placard_is_told_keys_that_the_device_has, set_up),
		cmocka_unit_test_setup(stray_input_says_nothing, set_up),
		cmocka_unit_test_setup(steps_repeat_and_toggles_do_not, set_up),
		cmocka_unit_test_setup(a_stuck_key_stops_repeating, set_up),
		cmocka_unit_test_setup(held_keys_choose_and_multiply_the_wheel, set_up),
		cmocka_unit_test_setup(the_mouse_looks_along_the_chosen_axis, set_up),
		cmocka_unit_test_setup(a_flipped_monitor_swaps_sides_and_colours, set_up),
		cmocka_unit_test_setup(keys_can_be_bound_and_unbound, set_up),
		cmocka_unit_test_setup(
			a_keyboard_s_media_keys_are_named_only_if_nothing_else_serves, set_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
