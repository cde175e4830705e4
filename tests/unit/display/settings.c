#include <errno.h>
#include <string.h>

#include "display/display.h"
#include "unit.h"

static void modes_are_read_as_people_type_them(void **state)
{
	static const struct {
		const char *text;
		struct display_mode mode;
	} cases[] = {
		{"auto", {MODE_AUTO, 0, 0, 0, false}},
		{"Chip", {MODE_CHIP, 0, 0, 0, false}},
		{"PREFERRED", {MODE_PREFERRED, 0, 0, 0, false}},
		{"1280x720", {MODE_EXACT, 1280, 720, 0, false}},
		{"640X480@60", {MODE_EXACT, 640, 480, 60, false}},
		{"640 x 480 @ 59.94", {MODE_EXACT, 640, 480, 60, false}},
		{"8192x8192@500", {MODE_EXACT, 8192, 8192, 500, false}},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct display_mode mode;
		struct problem problem;

		assert_int_equal(display_mode_parse(cases[i].text, &mode, &problem), 0);
		assert_memory_equal(&mode, &cases[i].mode, sizeof(mode));
	}
}

static void a_bad_mode_is_refused_and_changes_nothing(void **state)
{
	static const char *const cases[] = {"",
					    "640",
					    "640x",
					    "x480",
					    "0x480",
					    "-640x480",
					    "8193x480",
					    "640x480@",
					    "640x480@0",
					    "640x480@501",
					    "640x480@nan",
					    "640x480x2",
					    "640x480@60i",
					    "4294967936x480",
					    "native"};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct display_mode mode = {.kind = MODE_CHIP};
		struct problem problem;

		assert_int_equal(display_mode_parse(cases[i], &mode, &problem), -EINVAL);
		assert_non_null(strstr(problem.text, "640x480@60"));
		assert_true(mode.kind == MODE_CHIP && mode.width == 0);
	}
}

static void outputs_are_known_by_name(void **state)
{
	enum display_output output;
	struct problem problem;

	assert_int_equal(display_output_parse("FBdev", &output, &problem), 0);
	assert_int_equal(display_output_parse("hdmi", &output, &problem), -EINVAL);
	assert_int_equal(output, OUTPUT_FBDEV);
	assert_non_null(strstr(problem.text, "auto, drm, fbdev, window, terminal or none"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(modes_are_read_as_people_type_them),
		cmocka_unit_test(a_bad_mode_is_refused_and_changes_nothing),
		cmocka_unit_test(outputs_are_known_by_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
