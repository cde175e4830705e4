#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "base/cli.h"
#include "base/text.h"

static struct settings {
	const char *output;
	bool dither;
	uint64_t frames;
	double scale;
	int console;
	char pov[40];
} settings;

static const struct field options[] = {
	{"--output", field_string, MEMBER(struct settings, output), .letter = 'o'},
	{"--dither", field_flag, MEMBER(struct settings, dither)},
	{"--frames", field_integer, MEMBER(struct settings, frames), .low = 1, .high = 1e12},
	{"--scale", field_real, MEMBER(struct settings, scale), .low = 0.1, .high = 8},
	{"--console", field_choice, MEMBER(struct settings, console),
	 CHOICES("off", "on", "start")},
	{"--pov", field_text, MEMBER(struct settings, pov), .joins_numbers = true},
	{0},
};
static struct cli cli;

static int parse(const char *words)
{
	static char line[200], *argv[20];
	int argc = 0;

	snprintf(line, sizeof(line), "tool %s", words);
	for (char *rest = line; (argv[argc] = strsep(&rest, " "));)
		argc++;
	settings = (struct settings){0};
	cli = (struct cli){"tool", "", options, .operands_max = 2};
	return cli_parse(&cli, argc, argv, &settings);
}

static void options_and_operands_mix(void **state)
{
	assert_int_equal(parse("a -ox --frames=1000000000000 --dith --console YES -- -b"), CLI_RUN);
	assert_string_equal(settings.output, "x");
	assert_true(settings.dither && settings.frames == 1000000000000 && settings.console == 1);
	assert_true(cli.given[2] && !cli.given[3]);
	assert_int_equal(cli.operand_count, 2);
	assert_string_equal(cli.operands[0], "a");
	assert_string_equal(cli.operands[1], "-b");
	assert_null(cli.operands[2]);
}

static void negative_numbers_join_their_option(void **state)
{
	assert_int_equal(parse("--pov 1 -2 -.5 --scale 0.5"), CLI_RUN);
	assert_string_equal(settings.pov, "1 -2 -.5");
	assert_true(settings.scale == 0.5);
	assert_int_equal(parse("POV -1 2"), CLI_RUN);
	assert_string_equal(settings.pov, "-1 2");
}

static void mistakes_are_wrong_usage(void **state)
{
	static const char *const wrong[] = {"--bogus",      "-x",         "-o",
					    "a b c",        "--dither=1", "--frames 0",
					    "--console of", "--scale nan"};

	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_int_equal(parse(wrong[i]), EXIT_USAGE);
	assert_int_equal(parse("a b c --help"), EXIT_SUCCESS);
}

static void a_size_is_two_numbers_in_range(void **state)
{
	static const char *const wrong[] = {"", "4", "4x", "x3", "0x3", "4x-3", "4x11", "4x3x2"};
	int width, height;

	assert_true(text_to_size(" 04 X 10 ", 10, &width, &height) && width == 4 && height == 10);
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_false(text_to_size(wrong[i], 10, &width, &height));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(options_and_operands_mix),
		cmocka_unit_test(negative_numbers_join_their_option),
		cmocka_unit_test(mistakes_are_wrong_usage),
		cmocka_unit_test(a_size_is_two_numbers_in_range),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
