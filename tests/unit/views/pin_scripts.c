#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/util.h"
#include "unit.h"
#include "video/files/pin_player.h"

/* Returns how many checksums the script gave. */
static int play(const char *path, enum raybox_variant variant, int at_once)
{
	static struct pin_player player;
	struct pin_script *script;
	struct problem problem;
	int given = 0;

	if (pin_script_load(path, &script, &problem) < 0)
		fail_msg("%s", problem.text);

	struct raybox_hold *next = script->holds;
	pin_player_start(&player, variant);
	for (size_t i = 0; i < script->check_count; i++) {
		const struct pin_check *check = &script->checks[i];
		const struct raybox_hold *end = script->holds + check->holds_before;
		uint32_t checksum;

		while (next < end)
			pin_player_play(&player, &next,
					(size_t)int_min(at_once, (int)(end - next)));
		if (!pin_player_check(&player, check, &checksum))
			fail_msg("%s:%d, variant %d: got %08x", path, check->line, variant,
				 checksum);
		given += check->given[variant];
	}
	pin_script_destroy(script);
	return given;
}

static void every_recording_passes_in_both_variants(void **state)
{
	const char *folder = getenv("BEAMD_VECTORS");
	char pattern[4096];
	glob_t found;

	snprintf(pattern, sizeof(pattern), "%s/pins/*.pins", folder ? folder : "tests/vectors");
	assert_int_equal(glob(pattern, 0, NULL, &found), 0);
	assert_true(found.gl_pathc >= 44);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		assert_true(play(found.gl_pathv[i], RAYBOX_DESIGN, 1) > 0);
		assert_true(play(found.gl_pathv[i], RAYBOX_DESIGN, INT_MAX) > 0);
		assert_true(play(found.gl_pathv[i], RAYBOX_SILICON, INT_MAX) > 0);
	}
	globfree(&found);
}

static void a_check_compares_its_own_variant(void **state)
{
	static struct pin_player player;
	struct pin_check check = {.given = {true, true}, .expected = {0, 1}};
	uint32_t checksum;

	pin_player_start(&player, RAYBOX_DESIGN);
	assert_true(pin_player_check(&player, &check, &checksum));
	pin_player_start(&player, RAYBOX_SILICON);
	assert_false(pin_player_check(&player, &check, &checksum));
}

static int load(const char *text, size_t size, struct pin_script **script)
{
	int fd = memfd_create("script", 0);
	struct problem problem;
	char path[32];

	assert_int_equal(write(fd, text, size), size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);

	int error = pin_script_load(path, script, &problem);
	close(fd);
	return error;
}

static void lines_are_read_as_people_type_them(void **state)
{
	char text[] = "\xef\xbb\xbf# note\r\n\r\n\t08  0 0x4 1F # why\r=0XAB -\n=";
	struct pin_script *script;

	assert_int_equal(load(text, strlen(text), &script), 0);
	assert_int_equal(script->check_count, 2);
	assert_int_equal(script->clocks, 8);
	assert_int_equal(script->checks[0].line, 4);
	assert_memory_equal(&script->holds[0].inputs, (&(struct raybox_inputs){false, 4, 0x1f}),
			    sizeof(struct raybox_inputs));
	assert_int_equal(script->checks[0].expected[RAYBOX_DESIGN], 0xab);
	assert_false(script->checks[0].given[RAYBOX_SILICON]);
	assert_false(script->checks[1].given[RAYBOX_DESIGN]);
	pin_script_destroy(script);
}

static void repeated_and_lookalike_lines_keep_their_meanings(void **state)
{
	char text[] = "3 1 04 10\n3 1 04 11\n3 1 04 10\n= 01 0002\n= 01 0002\n11111111 1 0 "
		      "0\n111111111 1 0 0\n"
		      "0 1 04 10\n5000000000 1 0 0\n3 1 04 11";
	const uint32_t clocks[] = {3, 3, 3, 11111111, 111111111, UINT32_MAX, 705032705, 3};
	struct pin_script *script;

	assert_int_equal(load(text, strlen(text), &script), 0);
	assert_int_equal(script->check_count, 2);
	assert_int_equal(script->hold_count, COUNT_OF(clocks));
	for (size_t i = 0; i < COUNT_OF(clocks); i++) {
		assert_int_equal(script->holds[i].clocks, clocks[i]);
		assert_int_equal(script->holds[i].inputs.uio_in & 1, i == 1 || i == 7);
	}
	pin_script_destroy(script);
}

static void a_nul_does_not_hide_the_rest(void **state)
{
	char text[] = "8 0 04 10\n\0= 1 1\n";
	struct pin_script *script;

	assert_int_equal(load(text, sizeof(text) - 1, &script), -EILSEQ);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_recording_passes_in_both_variants),
		cmocka_unit_test(a_check_compares_its_own_variant),
		cmocka_unit_test(lines_are_read_as_people_type_them),
		cmocka_unit_test(repeated_and_lookalike_lines_keep_their_meanings),
		cmocka_unit_test(a_nul_does_not_hide_the_rest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
