#include "unit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "control/command.h"
#include "control/screenshot.h"
#include "control/values.h"

static struct parsed_command parsed;
static struct problem problem;

static int parse(const char *line)
{
	static char copy[COMMAND_LINE_MAX + 1];

	snprintf(copy, sizeof(copy), "%s", line);
	return command_parse(copy, &parsed, &problem);
}

/* As PORT/BITS/HEX. */
static const char *write_of(const char *line)
{
	static char text[64];
	const struct spi_command *spi = &parsed.command.spi;

	if (parse(line) != 1)
		fail_msg("%s: %s", line, problem.text);
	assert_int_equal(parsed.command.kind, COMMAND_SPI);

	int at = snprintf(text, sizeof(text), "%d/%zu/", spi->port, spi->bits);
	for (size_t i = 0; i < (spi->bits + 7) / 8; i++)
		at += snprintf(text + at, sizeof(text) - (size_t)at, "%02x", spi->bytes[i]);
	return text;
}

static void writes_become_the_chips_words(void **state)
{
	static const char *const rows[][2] = {
		{"pov 0 0 0 0 0 0", "0/74/00000000000000000000"},
		{"pov 32 0 0 0 0 0.002", "0/74/80000000000000000040"},
		{"pov 63.998 63.998 -0.002 -0.002 -0.002 -0.002", "0/74/ffffffffffffffffffc0"},
		{"pov 0 0 -2 0 0 1.998", "0/74/0000000200000000ffc0"},
		{"pov -1e-17 0 0 0 0 0", "0/74/00000000000000000000"},
		{"sky 63", "1/10/0fc0"},
		{"floor 0x2a", "1/10/1a80"},
		{"leak 010", "1/10/2280"},
		{"sky #ff0000", "1/10/00c0"},
		{"sky #0000F0", "1/10/0c00"},
		{"spi reg 1a80", "1/16/1a80"},
		{"spi reg 0x1A 0x80 ff", "1/24/1a80ff"},
		{"spi pov 0123456789abcdefABCD", "0/80/0123456789abcdefabcd"},
	};

	for (size_t i = 0; i < COUNT_OF(rows); i++)
		assert_string_equal(write_of(rows[i][0]), rows[i][1]);
}

static void other_spellings_mean_the_same(void **state)
{
	static const char *const rows[][2] = {
		{"pov 1 2 --angle 0", "pov 1 2 0 1 -0.5 0"},
		{"pov 1 2 --angle -270", "pov 1 2 1 0 0 0.5"},
		{"pov 1 2 --angle 180 --zoom 1.5", "pov 1 2 0 -1.5 0.5 0"},
		{"POV 1 2 --ZOOM=0.5 --Angle=3600090", "pov 1 2 0.5 0 0 0.5"},
		{"\xef\xbb\xbf \tSky\t 3 \r", "sky 3"},
		{"sky 3 # red", "sky 3"},
		{"\xc2\xa0sky\xc2\xa0#ff0000\xc2\xa0# red", "sky 3"},
		{"FLOOR #ff0000 #ff0000 is red", "floor 3"},
		{"leak 3 #ff0000", "leak 3"},
	};

	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		char expected[64];

		snprintf(expected, sizeof(expected), "%s", write_of(rows[i][1]));
		assert_string_equal(write_of(rows[i][0]), expected);
	}
}

static void blank_lines_and_comments_are_nothing(void **state)
{
	static const char *const lines[] = {"",          " \r",       "#",
					    "  # sky 1", "#!/bin/sh", "\xef\xbb\xbf"};

	for (size_t i = 0; i < COUNT_OF(lines); i++)
		assert_int_equal(parse(lines[i]), 0);
}

static void other_commands_carry_their_arguments(void **state)
{
	const struct command *command = &parsed.command;

	assert_int_equal(parse("pin INC_PY On"), 1);
	assert_true(command->pin.pin == PIN_INC_PY && command->pin.on && !command->pin.toggle);
	assert_int_equal(parse("pin reset toggle"), 1);
	assert_true(command->pin.pin == PIN_RESET && command->pin.toggle);
	assert_int_equal(parse("scene Silicon"), 1);
	assert_string_equal(command->scene.text, "Silicon");
	assert_int_equal(parse("scene My_art-2"), 1);
	assert_string_equal(command->scene.text, "My_art-2");
	assert_int_equal(parse("beam step line 3"), 1);
	assert_true(command->beam.action == BEAM_STEP_LINES && command->beam.amount == 3);
	assert_int_equal(parse("play look -90"), 1);
	assert_true(command->play.action == PLAY_LOOK && command->play.amount == -90);
}

static void refusals_say_what_is_allowed(void **state)
{
	static const char *const rows[][2] = {
		{"pov 64 0 0 0 0 0", "X must be a number in 0..63.998, not '64'"},
		{"pov 63.9995 0 --angle 0", "0..63.998"},
		{"pov 0 -0.01 0 0 0 0", "Y must be"},
		{"pov 0 0 2 0 0 0", "FX must be a number in -2..1.998"},
		{"pov 0 0 0 0 0 -2.01", "VY must be"},
		{"pov nan 0 0 0 0 0", "0..63.998"},
		{"pov 1,5 0 0 0 0 0", "0..63.998"},
		{"pov 1 1 --angle inf", "degrees"},
		{"pov 1 1 --angle 0 --zoom 0", "0.002..1.998"},
		{"pov 1 1 --angle 0 --zoom 2", "..1.998"},
		{"pov 1 1 --angle 1 --angle 2", "X Y --angle DEG"},
		{"pov 1 1 --zoom 1", "X Y --angle DEG"},
		{"pov 1 1 --angle", "X Y --angle DEG"},
		{"pov 1 1 0 0 0", "X Y FX FY VX VY"},
		{"pov", "X Y FX FY VX VY"},
		{"sky 64", "0..63"},
		{"sky -1", "0..63"},
		{"sky 1.5", "0..63"},
		{"sky #fff", "#rrggbb"},
		{"sky #-12345", "#rrggbb"},
		{"sky", "quoted"},
		{"sky 1 2", "usage"},
		{"leak 99999999999999999999", "0..63"},
		{"spi pov 000000000000000000", "10..4096 bytes, not 9"},
		{"spi reg 00", "2..4096 bytes"},
		{"spi reg 000", "whole bytes"},
		{"spi reg 00zz", "whole bytes"},
		{"spi map 0000", "pov or reg"},
		{"pin clock on", "inc_px"},
		{"pin debug 2", "on, off or toggle"},
		{"scene ../etc", "letters, digits"},
		{"reset now", "usage: reset"},
		{"watch 0", "1..2147483647"},
		{"status --xml", "--json"},
		{"screenshot /tmp/a.png", "beamctl screenshot FILE"},
		{"po 1", "pov, spi, sky"},
		{"\x1b[2J\xff", "'?[2J?'"},
	};

	for (size_t i = 0; i < COUNT_OF(rows); i++)
		if (parse(rows[i][0]) != -EINVAL || !strstr(problem.text, rows[i][1]))
			fail_msg("%s: %s", rows[i][0], problem.text);
}

static void every_view_survives_as_numbers_and_as_hex(void **state)
{
	uint64_t seed = 1;

	for (int i = 0; i < 5000; i++) {
		uint8_t word[RAYBOX_POV_BYTES];
		char line[128];

		for (size_t at = 0; at < sizeof(word); at++)
			word[at] = (uint8_t)random_next(&seed);

		struct raybox_pov pov = raybox_pov_unpack(word), back;
		snprintf(line, sizeof(line), "pov %.4f %.4f %.4f %.4f %.4f %.4f",
			 pov.player_x / 512.0, pov.player_y / 512.0, pov.facing_x / 512.0,
			 pov.facing_y / 512.0, pov.vplane_x / 512.0, pov.vplane_y / 512.0);
		assert_string_equal(write_of(line) + strlen("0/74/"), raybox_pov_hex(&pov).text);
		assert_int_equal(pov_parse_hex(raybox_pov_hex(&pov).text, &back, &problem), 0);
		assert_true(raybox_pov_equal(&pov, &back));
	}
}

static void a_screenshot_survives_its_text(void **state)
{
	static const char *const starts[] = {"bbggrr ABCDE", "rrggbb 480x640 AQgwE"};
	static uint8_t colours[VGA_PIXELS];
	static char text[SCREENSHOT_TEXT_MAX + 1];
	const struct screenshot shots[] = {
		[SCREENSHOT_FRAME] = {colours, 640, 480, ORDER_BBGGRR},
		[SCREENSHOT_UPRIGHT] = {colours, 480, 640, ORDER_RRGGBB},
	};
	struct screenshot back;

	for (int i = 0; i < VGA_PIXELS; i++)
		colours[i] = (uint8_t)(i % VGA_COLOURS);
	for (size_t kind = 0; kind < COUNT_OF(shots); kind++) {
		screenshot_encode(&shots[kind], kind, text);
		assert_int_equal(strlen(text), screenshot_text_size(&shots[kind], kind));
		assert_memory_equal(text, starts[kind], strlen(starts[kind]));
		assert_int_equal(screenshot_decode(text, &back, &problem), 0);
		assert_true(back.order == shots[kind].order && back.width == shots[kind].width);
		assert_memory_equal(colours, back.colours, sizeof(colours));
		free(back.colours);
		text[strlen(text) - 1] = '\0';
		assert_int_equal(screenshot_decode(text, &back, &problem), -EPROTO);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(writes_become_the_chips_words),
		cmocka_unit_test(other_spellings_mean_the_same),
		cmocka_unit_test(blank_lines_and_comments_are_nothing),
		cmocka_unit_test(other_commands_carry_their_arguments),
		cmocka_unit_test(refusals_say_what_is_allowed),
		cmocka_unit_test(every_view_survives_as_numbers_and_as_hex),
		cmocka_unit_test(a_screenshot_survives_its_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
