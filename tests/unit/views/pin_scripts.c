#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "unit.h"
#include "video/files/pin_player.h"

/* Returns how many checksums the script gave. */
static int play(const struct pin_script *script, enum raybox_variant variant, const char *path)
{
	static struct pin_player player;
	int given = 0;

	pin_player_start(&player, variant);
	for (size_t i = 0; i < script->count; i++) {
		struct pin_step step = script->steps[i];
		uint32_t checksum;

		while (!step.is_check && step.hold.clocks > 0)
			pin_player_play(&player, &step.hold);
		if (step.is_check && !pin_player_check(&player, &step.check, &checksum))
			fail_msg("%s:%d, variant %d: got %08x", path, step.line, variant, checksum);
		given += step.is_check && step.check.given[variant];
	}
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
		struct pin_script *script;
		struct problem problem;

		if (pin_script_load(found.gl_pathv[i], &script, &problem) < 0)
			fail_msg("%s", problem.text);
		assert_true(play(script, RAYBOX_DESIGN, found.gl_pathv[i]) > 0);
		assert_true(play(script, RAYBOX_SILICON, found.gl_pathv[i]) > 0);
		pin_script_destroy(script);
	}
	globfree(&found);
}

static void a_check_compares_its_own_variant(void **state)
{
	static struct pin_player player;
	struct pin_check check = {{true, true}, {0, 1}};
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
	assert_int_equal(script->count, 3);
	assert_int_equal(script->clocks, 8);
	assert_int_equal(script->steps[0].line, 3);
	assert_memory_equal(&script->steps[0].hold.inputs,
			    (&(struct raybox_inputs){false, 4, 0x1f}),
			    sizeof(struct raybox_inputs));
	assert_int_equal(script->steps[1].check.expected[RAYBOX_DESIGN], 0xab);
	assert_false(script->steps[1].check.given[RAYBOX_SILICON]);
	assert_true(script->steps[2].is_check);
	assert_false(script->steps[2].check.given[RAYBOX_DESIGN]);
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
		cmocka_unit_test(a_nul_does_not_hide_the_rest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
