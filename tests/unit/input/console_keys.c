#include "input/controls/console_keys.h"

#include "base/clock.h"
#include "heard.h"

static void on_changed(void *user)
{
}

/* Holds the chord. Returns whether the console then shows, or will in three seconds. */
static bool chord_gives_console(const char *setting, uint64_t age_seconds, bool at_console)
{
	static const unsigned chord[] = {KEY_LEFTCTRL, KEY_RIGHTALT, KEY_ESC};
	struct libevdev *keyboard = libevdev_new();
	struct console_keys keys = {.settings = &config.controls,
				    .started_ns = clock_now_ns() - age_seconds * NS_PER_S,
				    .changed = on_changed,
				    .at_console = at_console};
	sd_event *loop;

	set_up(NULL);
	if (setting)
		configure("input", "console", setting);
	assert_true(sd_event_new(&loop) >= 0);
	assert_true(console_keys_open(&keys, loop) >= 0);
	for (size_t i = 0; i < COUNT_OF(chord); i++) {
		libevdev_enable_event_code(keyboard, EV_KEY, chord[i], NULL);
		libevdev_set_event_value(keyboard, EV_KEY, chord[i], 1);
	}
	console_keys_note(&keys, keyboard);

	bool gives = keys.at_console || sd_event_source_get_enabled(keys.timer, NULL);
	console_keys_close(&keys);
	sd_event_unref(loop);
	libevdev_free(keyboard);
	return gives;
}

static void by_default_the_chord_works_for_five_minutes(void **state)
{
	assert_true(chord_gives_console(NULL, 270, false));
	assert_false(chord_gives_console(NULL, 300, false));
	assert_true(chord_gives_console("on", 86400, false));
	assert_true(chord_gives_console("true", 86400, false));
	assert_false(chord_gives_console("off", 0, false));
}

static void the_way_back_outlasts_them(void **state)
{
	assert_false(chord_gives_console("start", 400, true));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(by_default_the_chord_works_for_five_minutes),
		cmocka_unit_test(the_way_back_outlasts_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
