/* Controllers as Linux presents them, from their drivers' source and their owners' reports. */
#include "input/controls/gamepad.h"

#include <stdlib.h>

#include "base/clock.h"
#include "heard.h"
#include "input/controls/device_kinds.h"

#define STICK "X=128 Y=128 "
#define HAT "HAT0X=0 HAT0Y=0 "
#define NAMED BTN_SOUTH, BTN_THUMBR
#define NUMBERED BTN_TRIGGER, BTN_BASE6

/*
 * `axes` has the value of each when the device is opened. They run from 0 to 255 unless a /MAXIMUM
 * follows, and hats from -1 to 1. Each step is one report, or a wait in seconds, and then after a
 * colon the movements that must be held.
 */
static struct controller {
	const char *name, *axes;
	unsigned first_key, last_key;
	const char *steps;
} controllers[] = {
	{"8BitDo M30: a D-pad on X and Y, and all else on paper",
	 STICK "Z=0 RX=128 RY=128 RZ=0 " HAT, NAMED,
	 "X=255:turn-right;X=0 Y=0:forward turn-left;X=128 Y=128:"},
	{"DragonRise encoder", STICK "Z=128 RX=128 RY=128 " HAT, NUMBERED,
	 "X=0:turn-left;X=128 Y=255:back;Y=128 Z=140:;Z=250:;X=255:turn-right"},
	{"an encoder that reads 0 until its first report", "X=0 Y=0 Z=0 RX=0 RZ=0", NUMBERED,
	 "X=127 Y=127 Z=127 RX=127 RZ=127:;X=255:turn-right;X=127 Y=0:forward"},
	{"an encoder that copies X to Z", STICK "Z=128 RZ=128", NUMBERED,
	 "X=255 Z=255:turn-right;X=128 Z=128:;X=0 Z=0:turn-left"},
	{"a DragonRise twin-stick pad, whose Z is noise", STICK "Z=128 RX=128 RZ=128 " HAT,
	 NUMBERED, "Y=130 Z=0:;RX=255:turn-right;RX=128 RZ=0:;X=0:left"},
	{"Xbox over Bluetooth", STICK "Z=128 RZ=128 GAS=0 BRAKE=0 " HAT, NAMED,
	 "GAS=255:;GAS=0 RZ=0:;RZ=128 X=255:turn-right;Z=0:right turn-left;X=128 Z=128:"},
	{"Xbox 360: triggers on Z and RZ", STICK "Z=0 RX=128 RY=128 RZ=0 " HAT, NAMED,
	 "Z=9 RZ=9:;Z=128 RZ=128:;Z=255 RZ=255:;Z=128 RZ=128:;Z=0 RZ=0:;X=0:turn-left;"
	 "RX=255:left turn-right"},
	{"a DualShock clone: triggers on RX and RY", "X=0 Y=0 Z=0 RX=0 RY=0 RZ=0 " HAT, NAMED,
	 "X=128 Y=128 Z=128 RZ=128:;RX=128:;RX=255:;RX=0:;Z=255:turn-right"},
	{"triggers that read as centred until the first report", STICK "Z=128 RZ=128", NAMED,
	 "5:;Z=0 RZ=0:;Z=128:;Z=0:;X=255:turn-right"},
	{"a right stick on Z and RX", STICK "Z=128 RX=128", NAMED, "RX=0:;RX=128 Z=255:turn-right"},
	{"a square gate, entered at its corner", STICK "RX=128 RY=128", NAMED,
	 "RX=0 RY=0:;RX=128 RY=128:;2:;RX=255:turn-right;RX=128:;RX=0 RY=0:turn-left"},
	{"the first stick turns again for the next visitor", STICK "RX=128 RY=128", NAMED,
	 "RX=255:turn-right;RX=128:;50:;X=0:left;X=128:;50:;X=0:left;X=128:;61:;X=0:turn-left"},
	{"a stick that is held while the device is opened", "X=0 Y=0", NUMBERED,
	 "X=3 Y=3:;X=128 Y=128:;X=0:turn-left;2:turn-left;Y=0:forward turn-left"},
	{"a right Joy-Con: only the second stick", "RX=128 RY=128", NAMED,
	 "RY=0:forward;RY=128 RX=255:turn-right;RX=128:"},
	{"Xin-Mo twin arcade encoder: three positions an axis", "X=1/2 Y=1/2 Z=1/2 RX=1/2",
	 NUMBERED, "X=2:turn-right;X=1 Y=0:forward;Y=1 Z=0:turn-left;Z=1:"},
	{"a hat alone", HAT, NUMBERED, "HAT0X=-1:turn-left;HAT0X=0 HAT0Y=1:back;HAT0Y=0:"},
	{"a D-pad on the second hat", STICK "HAT1X=0 HAT1Y=0", NUMBERED,
	 "HAT1X=1 HAT1Y=-1:forward turn-right"},
	{"a SNES pad with its D-pad on the last two of five axes", STICK "Z=128 RX=128 RY=128",
	 NUMBERED, "RY=0:forward;RY=128 RX=0:turn-left"},
	{"a flight stick: throttle and twist", STICK "RZ=128 THROTTLE=255", NUMBERED,
	 "THROTTLE=128:;THROTTLE=0:;X=255:turn-right;X=128 RZ=0:turn-left"},
	{"a throttle on Z, left half way", STICK "Z=128", NUMBERED, "Z=255:;X=0:turn-left"},
	{"Logitech G29: clutch, gas and brake rest high", "X=32768/65535 Y=255 Z=255 RZ=255 " HAT,
	 NUMBERED,
	 "X=38000:turn-right;X=32768 Z=128:forward;2:forward;Z=255:;RZ=0:back;RZ=255 Y=0:forward;"
	 "Y=128:forward;Y=255:"},
	{"a wheel that reads 0 until its first report", "X=0 Y=0 Z=0", NUMBERED,
	 "X=128 Y=255 Z=255:;Y=0:forward;Y=255 Z=100:back;Z=255 X=100:turn-left"},
	{"a wheel whose pedals rest low", "X=512/1023 Y=0 RZ=0", NUMBERED,
	 "Y=9:;Y=128:forward;Y=0:;RZ=9:;RZ=200:back"},
	{"a wheel with both pedals on Y", "X=512/1023 Y=128", NUMBERED,
	 "Y=0:forward;Y=255:back;Y=128 X=0:turn-left"},
	{"named wheel and pedals", "WHEEL=128 GAS=0 BRAKE=0", BTN_GEAR_DOWN, BTN_GEAR_UP,
	 "WHEEL=160 GAS=255:forward turn-right;WHEEL=128 GAS=0 BRAKE=128:back;BRAKE=0:"},
	{"named pedals, and a Y on paper", STICK "GAS=0 BRAKE=0", NUMBERED, "GAS=128:forward"},
	{"an analogue stick with no buttons", STICK, 1, 0, "X=255 Y=0:forward turn-right"},
};

static struct libevdev *device;
static struct gamepad pad;
static uint64_t now_ns;

static void set_axes(const char *list)
{
	char copy[128], *rest = copy;

	snprintf(copy, sizeof(copy), "%s", list);
	for (char *word; (word = strsep(&rest, " ")) && *word;) {
		char name[32], *end;

		snprintf(name, sizeof(name), "ABS_%s", strsep(&word, "="));

		unsigned code = (unsigned)libevdev_event_code_from_name(EV_ABS, name);
		bool hat = strstr(name, "HAT");
		struct input_absinfo info = {.value = (int)strtol(word, &end, 10), .minimum = -hat};

		info.maximum = *end == '/' ? (int)strtol(end + 1, NULL, 10) : hat ? 1 : 255;
		if (!libevdev_has_event_code(device, EV_ABS, code))
			assert_int_equal(libevdev_enable_event_code(device, EV_ABS, code, &info),
					 0);
		libevdev_set_event_value(device, EV_ABS, code, info.value);
	}
}

static void list_keys(unsigned first_key, unsigned last_key)
{
	for (unsigned code = first_key; code <= last_key; code++)
		libevdev_enable_event_code(device, EV_KEY, code, NULL);
}

static void plug_in(const char *axes, unsigned first_key, unsigned last_key)
{
	set_axes(axes);
	list_keys(first_key, last_key);
	assert_int_equal(device_kinds(device), INPUT_GAMEPAD);
	gamepad_init(&pad, &input, &first, device, now_ns);
}

static void play(const char *steps)
{
	char copy[256], *rest = copy;

	snprintf(copy, sizeof(copy), "%s", steps);
	for (char *wanted; (wanted = strsep(&rest, ";"));) {
		const char *step = strsep(&wanted, ":");

		now_ns += (uint64_t)strtol(step, NULL, 10) * NS_PER_S + 8 * NS_PER_MS;
		if (strchr(step, '=')) {
			set_axes(step);
			gamepad_update(&pad, now_ns);
		}
		if (strcmp(movements(), wanted) != 0)
			fail_msg("after %s: '%s', not '%s'", step, movements(), wanted);
	}
}

static int new_device(void **state)
{
	device = libevdev_new();
	now_ns = NS_PER_S;
	return set_up(state);
}

static int free_device(void **state)
{
	libevdev_free(device);
	return 0;
}

static void a_visitor_walks_and_turns(void **state)
{
	const struct controller *controller = *state;

	plug_in(controller->axes, controller->first_key, controller->last_key);
	play(controller->steps);
}

static void a_stick_rises_from_its_dead_zone_and_crosses_over_as_one_control(void **state)
{
	plug_in("X=500/1000 Y=500/1000", NUMBERED);
	play("X=400:;X=600:;X=800:turn-right;X=801:turn-right;X=-50:turn-left;X=520:");

	uint32_t control = expect_play(PLAY_TURN_RIGHT, 0.5);
	assert_int_equal(expect_play(PLAY_TURN_LEFT, 1), control);
	assert_int_equal(expect_play(PLAY_TURN_LEFT, 0), control);
	expect_events("event=press axis=ABS_X action=turn-right device=first "
		      "event=release axis=ABS_X action=turn-right device=first "
		      "event=press axis=ABS_X action=turn-left device=first "
		      "event=release axis=ABS_X action=turn-left device=first ");
}

static void a_twin_usb_adapter_has_its_right_stick_on_its_side(void **state)
{
	libevdev_set_id_vendor(device, 0x0810);
	libevdev_set_id_product(device, 0x0001);
	plug_in(STICK "Z=128 RZ=128 " HAT, NUMBERED);
	play("Y=129 Z=255:;Z=128 RZ=255:turn-right");
}

static void axes_can_be_bound_and_unbound(void **state)
{
	configure("input", "abs_x", "none");
	configure("input", "abs_y", "zoom-out");
	configure("input", "abs_rx-", "back");
	configure("input", "abs_rz+", "forward");
	plug_in(STICK "Z=0 RX=128 RY=128 RZ=0", NAMED);
	play("X=0:;Y=255:zoom-out;Y=0:zoom-in;Y=128 RX=0:back;RX=255:;RZ=128:forward;RZ=0:");
}

static void a_binding_s_strength_scales_a_button_and_both_ends_of_an_axis(void **state)
{
	configure("input", "btn_south", "play forward 0.5");
	configure("input", "abs_x", "play right 0.25");
	plug_in("X=500/1000 Y=500/1000", NAMED);
	play("X=1000:right;X=200:left;X=500:");
	input_state_key(&input, &first, BTN_SOUTH, KEY_CHANGE_DOWN);
	expect_play(PLAY_RIGHT, 0.25);
	expect_play(PLAY_LEFT, 0.125);
	expect_play(PLAY_LEFT, 0);
	expect_play(PLAY_FORWARD, 0.5);
}

static void a_trigger_gives_its_command_once_a_pull(void **state)
{
	configure("input", "abs_z", "next");
	plug_in(STICK "Z=0 RZ=0", NAMED);
	play("Z=100:");
	expect_nothing();
	play("Z=200:;Z=130:;Z=255:;Z=0:;Z=255:");
	expect(COMMAND_NEXT);
	expect(COMMAND_NEXT);
	expect_nothing();
}

static const char *action_of(unsigned code)
{
	const char *text = keymap_key(&input.keymap, code, first.first_numbered_button)->text;

	return text ? text : "";
}

static void buttons_that_are_merely_in_order_go_by_their_numbers(void **state)
{
	configure("input", "btn_east", "sky 3");
	plug_in(STICK, BTN_SOUTH, BTN_MODE);
	assert_string_equal(action_of(BTN_TL2), "tour");
	assert_string_equal(action_of(BTN_TR2), "next");
	assert_string_equal(action_of(BTN_START), "zoom-in");
	assert_string_equal(action_of(BTN_MODE), "");
	assert_string_equal(action_of(BTN_EAST), "sky 3");
	plug_in(STICK, NAMED);
	assert_string_equal(action_of(BTN_TR2), "");
	assert_string_equal(action_of(BTN_START), "next");
}

static void a_drivers_own_names_are_kept(void **state)
{
	list_keys(BTN_SOUTH, BTN_EAST);
	list_keys(BTN_NORTH, BTN_WEST);
	plug_in(STICK, BTN_TL, BTN_START);
	assert_string_equal(action_of(BTN_START), "next");
}

static void a_d_pad_may_be_buttons(void **state)
{
	plug_in("", BTN_TRIGGER_HAPPY1, BTN_TRIGGER_HAPPY4);
	assert_string_equal(action_of(BTN_TRIGGER_HAPPY3), "forward");
	plug_in("", BTN_TRIGGER, BTN_DEAD);
	assert_string_equal(action_of(BTN_DEAD), "turn-left");
}

static void other_things_with_axes_are_no_gamepads(void **state)
{
	set_axes(STICK "Z=128");
	assert_int_equal(device_kinds(device), 0); /* an accelerometer */
	list_keys(BTN_TOUCH, BTN_TOUCH);
	assert_int_equal(device_kinds(device), INPUT_TOUCH);
	list_keys(BTN_TOOL_FINGER, BTN_TOOL_FINGER);
	assert_int_equal(device_kinds(device), 0); /* a touchpad */
	libevdev_enable_property(device, INPUT_PROP_DIRECT);
	assert_int_equal(device_kinds(device), INPUT_TOUCH);
}

static void keyboards_and_mice_that_list_axes_are_only_that(void **state)
{
	set_axes(STICK HAT);
	list_keys(KEY_ESC, KEY_DELETE);
	assert_int_equal(device_kinds(device), INPUT_KEYBOARD);
	list_keys(BTN_LEFT, BTN_RIGHT);
	libevdev_enable_event_code(device, EV_REL, REL_X, NULL);
	assert_int_equal(device_kinds(device), INPUT_KEYBOARD | INPUT_MOUSE);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, new_device, free_device)

int main(void)
{
	struct CMUnitTest each[COUNT_OF(controllers)];
	const struct CMUnitTest tests[] = {
		TEST(a_stick_rises_from_its_dead_zone_and_crosses_over_as_one_control),
		TEST(a_twin_usb_adapter_has_its_right_stick_on_its_side),
		TEST(axes_can_be_bound_and_unbound),
		TEST(a_binding_s_strength_scales_a_button_and_both_ends_of_an_axis),
		TEST(a_trigger_gives_its_command_once_a_pull),
		TEST(buttons_that_are_merely_in_order_go_by_their_numbers),
		TEST(a_drivers_own_names_are_kept),
		TEST(a_d_pad_may_be_buttons),
		TEST(other_things_with_axes_are_no_gamepads),
		TEST(keyboards_and_mice_that_list_axes_are_only_that),
	};

	for (size_t i = 0; i < COUNT_OF(controllers); i++)
		each[i] = (struct CMUnitTest){controllers[i].name, a_visitor_walks_and_turns,
					      new_device, free_device, &controllers[i]};
	return cmocka_run_group_tests(each, NULL, NULL) + cmocka_run_group_tests(tests, NULL, NULL);
}
