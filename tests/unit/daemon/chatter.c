/* Controls that press themselves, and visitors who tap, from the input's state to the kiosk. */
#include "base/random.h"
#include "input/controls/touch.h"
#include "kiosk_fixture.h"

static struct controls_host host;
static struct input_state input;
static struct input_source device;
static struct touch touch;
static uint64_t seed;

static void ignore_present(void *user, const struct controls_present *present)
{
}

static struct screen_geometry geometry(void *user)
{
	return (struct screen_geometry){800, 400, .placard = {600, 0, 200, 400}};
}

static int plug_in(void **state)
{
	start("raybox:600, silicon:600");
	host = (struct controls_host){.commands = frame_loop_sink(&loop),
				      .present = ignore_present,
				      .geometry = geometry};
	input_state_init(&input, &config.controls, &host);
	input_state_add_source(&input, &device, "device");
	touch = (struct touch){.input = &input, .source = &device};
	seed = 1;
	return 0;
}

static void wait_ms(int ms)
{
	sim_pass((uint64_t)ms * NS_PER_MS, (uint64_t)ms * NS_PER_MS / 3);
}

static void hold_key(unsigned code, int ms)
{
	input_state_key(&input, &device, code, KEY_CHANGE_DOWN);
	wait_ms(ms);
	input_state_key(&input, &device, code, KEY_CHANGE_UP);
}

static void touch_at(unsigned slot, int x, int y)
{
	touch_move(&touch, slot, x / 800.0, y / 400.0, sim.now_ns);
}

static int noise(int most)
{
	return (int)random_below(&seed, 2 * (uint32_t)most + 1) - most;
}

/* Each of these does its thing once, and takes no time. */

static void next_button(void)
{
	hold_key(KEY_N, 0);
}

static void forward_button(void)
{
	hold_key(KEY_W, 0);
}

static void reset_button(void)
{
	hold_key(KEY_R, 0);
}

static void two_buttons(void)
{
	hold_key(KEY_W, 0);
	hold_key(KEY_LEFT, 0);
}

static void worn_stick(void)
{
	for (int step = 2; step >= 0; step--)
		input_state_set(&input, &device, CODE_FIRST_AXIS, action_of_movement(PLAY_LEFT),
				step / 32.0);
}

static void creeping_mouse(void)
{
	input_state_motion(&input, &device, REL_X, 8);
}

static void ghost_tap(void)
{
	unsigned slot = random_below(&seed, 3);

	touch_at(slot, 700 + noise(4), 100 + noise(4));
	touch_lift(&touch, slot, sim.now_ns);
}

static void ghost_drag(void)
{
	touch_at(0, 200 + noise(4), 200 + noise(4));
	touch_at(0, 200 + noise(80), 200 + noise(80));
	touch_at(0, 300, 300);
	touch_lift(&touch, 0, sim.now_ns);
}

static void finger_tap(void)
{
	touch_at(5, 700 + noise(20), 300 + noise(20));
	touch_lift(&touch, 5, sim.now_ns);
}

static void repeat(void (*once)(void), int every_ms, int seconds)
{
	for (int ms = 0; ms < 1000 * seconds; ms += every_ms) {
		wait_ms(every_ms);
		once();
	}
}

static bool has_effect(void (*once)(void))
{
	uint64_t before_ns = kiosk.visitor.last_input_ns;

	wait_ms(100);
	once();
	return kiosk.visitor.last_input_ns != before_ns;
}

static void what_repeats_alone_for_two_minutes_is_jammed_until_it_rests(void **state)
{
	void (*const faults[])(void) = {next_button,    forward_button, reset_button, worn_stick,
					creeping_mouse, ghost_tap,      ghost_drag};

	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		plug_in(state);
		repeat(faults[i], i % 2 ? 500 : 4000, 115);
		assert_true(has_effect(faults[i]));
		repeat(faults[i], 1000, 15);
		assert_false(kiosk.visitor.is_present || is_black());
		assert_driver(DRIVER_PLAYLIST);
		assert_status("jammed", "[\"device (repeating)\"]");

		assert_true(has_effect(finger_tap));
		assert_false(has_effect(faults[i]));
		wait_ms(5100);
		assert_status("jammed", "[]");
		assert_true(has_effect(faults[i]));
	}
}

static void slow_faults_and_those_that_take_turns_are_jammed_after_an_hour(void **state)
{
	repeat(two_buttons, 4000, 3590);
	assert_true(has_effect(two_buttons));
	repeat(two_buttons, 4000, 30);
	assert_false(kiosk.visitor.is_present);

	plug_in(state);
	repeat(ghost_tap, 25000, 3650);
	assert_false(has_effect(ghost_tap));
	wait_ms(30100);
	assert_true(has_effect(ghost_tap));
}

static void a_contact_that_opens_for_a_moment_is_not_resting(void **state)
{
	for (int i = 0; i < 22; i++)
		hold_key(KEY_W, 10000);
	assert_driver(DRIVER_PLAYLIST);
}

static void a_long_hold_works_again_once_let_go(void **state)
{
	hold_key(KEY_W, 130000);
	assert_true(has_effect(forward_button));
}

static void a_visitor_who_taps_is_not_locked_out(void **state)
{
	for (int i = 0; i < 1000; i++) {
		wait_ms(400);
		assert_true(has_effect(finger_tap));
	}
	for (int i = 0; i < 40; i++) {
		repeat(forward_button, 2000, 100);
		assert_true(has_effect(forward_button) && has_effect(next_button));
	}
	for (int i = 0; i < 100; i++) {
		wait_ms(6000);
		assert_true(has_effect(next_button));
	}
}

static void a_ghost_does_not_swallow_a_tap(void **state)
{
	repeat(ghost_tap, 1000, 130);
	touch_at(5, 700, 300);
	ghost_tap();
	touch_lift(&touch, 5, sim.now_ns);
	assert_true(kiosk.visitor.is_present);
}

static void step_key(void)
{
	hold_key(KEY_COMMA, 0);
}

static void a_teacher_steps_the_beam_for_as_long_as_it_takes(void **state)
{
	frame_loop_set_attended(&loop, true);
	repeat(step_key, 1000, 200);
	assert_int_equal(beam->time.clocks, 200);
}

#define TEST(name) cmocka_unit_test_setup(name, plug_in)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(what_repeats_alone_for_two_minutes_is_jammed_until_it_rests),
		TEST(slow_faults_and_those_that_take_turns_are_jammed_after_an_hour),
		TEST(a_contact_that_opens_for_a_moment_is_not_resting),
		TEST(a_long_hold_works_again_once_let_go),
		TEST(a_visitor_who_taps_is_not_locked_out),
		TEST(a_ghost_does_not_swallow_a_tap),
		TEST(a_teacher_steps_the_beam_for_as_long_as_it_takes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
