#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "input/hands/hands_settings.h"
#include "unit.h"

static struct hands_settings settings;
static struct problem problem;

static int set_up(void **state)
{
	hands_settings_set_defaults(&settings);
	return 0;
}

static int set_button(const char *key, const char *value)
{
	return hands_settings_set(&settings, "buttons", key, value, &problem);
}

static void wrong_values_name_the_fix(void **state)
{
	static const char *const wrong[][4] = {
		{"buttons", "debug", "GPIO24", "a GPIO line; or none"},
		{"buttons", "debounce", "-1", "milliseconds"},
		{"buttons", "active", "yes", "switch to ground"},
		{"buttons", "chip", "a label that is far too long for a chip", "gpiodetect"},
		{"buttons", "line512", "next", "line0 to line511"},
		{"buttons", "line5", "sync", "can't be bound"},
		{"buttons", "line5", "watch", "can't be bound"},
		{"buttons", "line5", "Status --json", "can't be bound"},
		{"buttons", "line5", "screenshot", "can't be bound"},
		{"buttons", "line5", "foward", "such as forward"},
		{"buttons", "line5", "play dance", "forward, back"},
		{"input", "keyboards", "maybe", "auto, always or off"},
		{"input", "dead_zone", "0.2", "percent"},
		{"input", "key_nonesuch", "next", "evtest"},
	};

	for (size_t i = 0; i < COUNT_OF(wrong); i++) {
		assert_int_equal(hands_settings_set(&settings, wrong[i][0], wrong[i][1],
						    wrong[i][2], &problem),
				 -EINVAL);
		if (!strstr(problem.text, wrong[i][3]))
			fail_msg("%s", problem.text);
	}
}

static void a_line_has_one_use(void **state)
{
	assert_int_equal(hands_settings_check(&settings, &problem), 0);
	assert_int_equal(set_button("line24", "forward"), 0);
	assert_int_equal(hands_settings_check(&settings, &problem), -EINVAL);
	assert_non_null(strstr(problem.text, "set debug = none"));
	assert_int_equal(set_button("debug", "NONE"), 0);
	assert_int_equal(hands_settings_check(&settings, &problem), 0);
	assert_true(hands_settings_use_line(&settings, "", 24));
	assert_false(hands_settings_use_line(&settings, "expander", 24));
	assert_int_equal(set_button("line24", "none"), 0);
	assert_false(hands_settings_use_line(&settings, "", 24));
	assert_int_equal(set_button("chip", "none"), 0);
	assert_false(hands_settings_use_line(&settings, "", 22));
}

static void bindings_have_limits_and_a_later_one_wins(void **state)
{
	char text[ACTION_TEXT_SIZE + 1];

	for (int line = 0; line <= BINDINGS_MAX; line++) {
		snprintf(text, sizeof(text), "line%d", line);
		assert_int_equal(set_button(text, "next"), line < BINDINGS_MAX ? 0 : -EINVAL);
	}
	assert_int_equal(set_button("line3", "tour"), 0);
	snprintf(text, sizeof(text), "sky %0*d", ACTION_TEXT_SIZE - 4, 1);
	assert_int_equal(set_button("line3", text), -EINVAL);
	assert_string_equal(bindings_find(&settings.lines, 3), "tour");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(wrong_values_name_the_fix, set_up),
		cmocka_unit_test_setup(a_line_has_one_use, set_up),
		cmocka_unit_test_setup(bindings_have_limits_and_a_later_one_wins, set_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
