#include <string.h>

#include "config/keys.h"
#include "heard.h"
#include "input/controls/gamepad.h"
#include "input/controls/keymap.h"

static struct config config;
static struct input_state input;
static struct input_source first, second;

static int set_up(void **state)
{
	config_set_defaults(&config);
	input_state_init(&input, &config.controls, &listener);
	first = second = (struct input_source){.name = "a device"};
	memset(&heard, 0, sizeof(heard));
	return 0;
}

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
		const struct action *action = keymap_action(&input.keymap, code);

		assert_int_equal(action->kind != ACTION_NONE, action->text != NULL);
	}
}

static void a_hold_ends_with_its_last_holder(void **state)
{
	down(&first, KEY_W);
	down(&first, KEY_UP);
	down(&second, KEY_W);
	up(&first, KEY_W);
	up(&second, KEY_W);
	expect_play(PLAY_FORWARD, 1);
	expect_nothing();
	up(&first, KEY_UP);
	expect_play(PLAY_FORWARD, 0);
}

static void unplugging_lets_go_of_only_that_device(void **state)
{
	down(&first, KEY_R);
	down(&first, KEY_LEFTBRACE);
	down(&second, KEY_LEFTBRACE);
	expect_pin(PIN_RESET, true);
	expect_pin(PIN_INC_PX, true);
	input_state_release(&input, &first);
	expect_pin(PIN_RESET, false);
	expect_nothing();
	input_state_release(&input, &second);
	expect_pin(PIN_INC_PX, false);
}

static void more_keys_than_there_is_room_for_leave_nothing_stuck(void **state)
{
	for (unsigned code = 0; code < 2 * HELD_KEYS_MAX; code++)
		input_state_hold(&input, &first, code, PLAY_BACK, 1);
	input_state_release(&input, &first);
	expect_play(PLAY_BACK, 1);
	expect_play(PLAY_BACK, 0);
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
		input_state_key(&input, &first, keys[i], KEY_CHANGE_REPEAT);
	expect_play(PLAY_LEAK, 1);
	assert_int_equal(expect(COMMAND_BEAM)->beam.action, BEAM_STEP_LINES);
	expect_nothing();
	assert_int_equal(heard.captures, 0);
	down(&first, KEY_M);
	assert_int_equal(heard.captures, 1);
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
	struct problem problem;

	assert_int_equal(config_set_key(&config, "input", "key_r", "None", &problem), 0);
	assert_int_equal(config_set_key(&config, "input", "key_f1", "sky 3", &problem), 0);
	assert_int_equal(config_set_key(&config, "input", "btn_z", "play back", &problem), 0);
	input_state_init(&input, &config.controls, &listener);
	down(&first, KEY_R);
	down(&first, KEY_F1);
	assert_int_equal(expect(COMMAND_SPI)->spi.port, RAYBOX_PORT_REGISTERS);
	down(&first, BTN_Z);
	up(&first, BTN_Z);
	expect_play(PLAY_BACK, 1);
	expect_play(PLAY_BACK, 0);
}

static struct gamepad gamepad;

static struct libevdev *new_stick(int resting_at)
{
	struct libevdev *pad = libevdev_new();
	struct input_absinfo range = {.value = resting_at, .maximum = 1000};

	libevdev_enable_event_code(pad, EV_ABS, ABS_X, &range);
	gamepad_init(&gamepad, pad, config.controls.dead_zone_percent);
	return pad;
}

static void push_axis(struct libevdev *pad, unsigned axis, int value)
{
	libevdev_set_event_value(pad, EV_ABS, axis, value);
	gamepad_move(&gamepad, pad, axis, &input, &first);
}

static void push(struct libevdev *pad, int value)
{
	push_axis(pad, ABS_X, value);
}

static void a_stick_rises_from_its_dead_zone(void **state)
{
	struct libevdev *pad = new_stick(500);

	for (int value = 400; value <= 600; value++)
		push(pad, value);
	expect_nothing();
	push(pad, 800);
	expect_play(PLAY_TURN_RIGHT, 0.5);
	push(pad, -50);
	expect_play(PLAY_TURN_LEFT, 1);
	expect_play(PLAY_TURN_RIGHT, 0);
	push(pad, 520);
	expect_play(PLAY_TURN_LEFT, 0);
	libevdev_free(pad);
}

static void an_axis_counts_once_it_has_been_centred(void **state)
{
	struct libevdev *pad = new_stick(0);

	push(pad, 3);
	push(pad, 500);
	expect_nothing();
	push(pad, 0);
	expect_play(PLAY_TURN_LEFT, 1);
	libevdev_free(pad);
}

/* All axes run from 0 to 1000, and are at 0 until the pad's first report. */
static struct libevdev *new_pad(unsigned last_axis)
{
	struct libevdev *pad = libevdev_new();

	for (unsigned axis = 0; axis <= last_axis; axis++)
		libevdev_enable_event_code(pad, EV_ABS, axis,
					   &(struct input_absinfo){.maximum = 1000});
	gamepad_init(&gamepad, pad, config.controls.dead_zone_percent);
	return pad;
}

static void sweep(struct libevdev *pad, unsigned axis, int value)
{
	push_axis(pad, axis, 500);
	push_axis(pad, axis, value);
}

static void triggers_do_not_turn_on_whichever_axes_they_are(void **state)
{
	static const unsigned pairs[2][2] = {{ABS_RX, ABS_RY}, {ABS_Z, ABS_RZ}};

	for (int layout = 0; layout < 2; layout++) {
		const unsigned *stick = pairs[layout], *triggers = pairs[!layout];
		struct libevdev *pad = new_pad(ABS_RZ);

		push_axis(pad, stick[0], 500);
		push_axis(pad, stick[1], 500);
		sweep(pad, triggers[0], 1000);
		sweep(pad, triggers[0], 0);
		expect_nothing();
		push_axis(pad, stick[0], 1000);
		expect_play(PLAY_TURN_RIGHT, 1);
		push_axis(pad, stick[0], 500);
		expect_play(PLAY_TURN_RIGHT, 0);
		libevdev_free(pad);
	}
}

static void an_arcade_stick_turns_though_its_encoder_lists_more_axes(void **state)
{
	struct libevdev *pad = new_pad(ABS_RX);

	sweep(pad, ABS_X, 0);
	expect_play(PLAY_TURN_LEFT, 1);
	libevdev_free(pad);
}

static void a_worn_stick_is_ignored_until_it_is_centred(void **state)
{
	struct libevdev *pad = new_stick(500);

	push(pad, 800);
	expect_play(PLAY_TURN_RIGHT, 0.5);

	uint64_t due_ns = input_state_find_jams(&input, &first, clock_now_ns());
	push(pad, 700);
	expect_play(PLAY_TURN_RIGHT, 0.25);
	assert_int_equal(input_state_find_jams(&input, &first, due_ns - 1), due_ns);
	assert_int_equal(input_state_find_jams(&input, &second, due_ns), 0);
	expect_nothing();
	assert_int_equal(input_state_find_jams(&input, &first, due_ns), 0);
	expect_play(PLAY_TURN_RIGHT, 0);
	push(pad, 800);
	push(pad, 500);
	expect_nothing();
	push(pad, 1000);
	expect_play(PLAY_TURN_RIGHT, 1);
	libevdev_free(pad);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(every_default_binding_parses, set_up),
		cmocka_unit_test_setup(a_hold_ends_with_its_last_holder, set_up),
		cmocka_unit_test_setup(unplugging_lets_go_of_only_that_device, set_up),
		cmocka_unit_test_setup(more_keys_than_there_is_room_for_leave_nothing_stuck,
				       set_up),
		cmocka_unit_test_setup(stray_input_says_nothing, set_up),
		cmocka_unit_test_setup(steps_repeat_and_toggles_do_not, set_up),
		cmocka_unit_test_setup(held_keys_choose_and_multiply_the_wheel, set_up),
		cmocka_unit_test_setup(the_mouse_looks_along_the_chosen_axis, set_up),
		cmocka_unit_test_setup(a_flipped_monitor_swaps_sides_and_colours, set_up),
		cmocka_unit_test_setup(keys_can_be_bound_and_unbound, set_up),
		cmocka_unit_test_setup(a_stick_rises_from_its_dead_zone, set_up),
		cmocka_unit_test_setup(an_axis_counts_once_it_has_been_centred, set_up),
		cmocka_unit_test_setup(triggers_do_not_turn_on_whichever_axes_they_are, set_up),
		cmocka_unit_test_setup(an_arcade_stick_turns_though_its_encoder_lists_more_axes,
				       set_up),
		cmocka_unit_test_setup(a_worn_stick_is_ignored_until_it_is_centred, set_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
