#include "unit.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config.h"

static struct config config;
static struct problem problem;

static int load(const char *text)
{
	int fd = memfd_create("beamd.conf", 0);
	char path[32];

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);

	int error = config_load(&config, &(struct config_sources){.file = path}, &problem);
	close(fd);
	return error;
}

static void load_well(const char *text)
{
	if (load(text) < 0)
		fail_msg("%s", problem.text);
}

static void the_shipped_file_shows_the_defaults(void **state)
{
	static char text[16384];
	char line[256];
	struct config defaults;
	int settings = 0;

	snprintf(line, sizeof(line), "%s/../../etc/beamd.conf", getenv("BEAMD_VECTORS"));

	FILE *shipped = fopen(line, "r"), *uncommented = fmemopen(text, sizeof(text), "w");
	assert_non_null(shipped);
	while (fgets(line, sizeof(line), shipped)) {
		bool is_setting = line[0] == '#' && isalpha((unsigned char)line[1]);

		settings += is_setting;
		fputs(line + is_setting, uncommented);
	}
	/* The file shows the package's folder, and a build may have another. */
	fputs("[animations]\nfolder = " BEAMD_ANIMATION_DIR "\n", uncommented);
	fclose(uncommented);
	fclose(shipped);

	assert_true(settings > 40);
	load_well(text);
	config_set_defaults(&defaults);
	assert_memory_equal(&config, &defaults, sizeof(config));
}

static void by_default_no_hardware_is_driven(void **state)
{
	const struct link_settings *chip = &config.chip;

	config_set_defaults(&config);
	assert_false(chip->pov[0] || chip->registers[0] || chip->board[0] || config.spi.target[0]);
	assert_true(chip->reset == GPIO_NONE && chip->debug == GPIO_NONE);
	assert_int_equal(chip->speed_hz, LINK_SPEED_HZ_DEFAULT);
	assert_int_equal(config.kiosk.playlist_length, 4);
}

static void each_key_reaches_its_field(void **state)
{
	load_well("[kiosk]\nidle=7\n"
		  "[display]\noutput=fbdev\nconnector=DSI-1\nmode=800x600@72\nrotate=270\nupright="
		  "no\n"
		  "[animations]\nfolder=/a b\nframe_ms=50\nall_rows=yes\n"
		  "[spi]\ntarget=/t\nregister_target=/u\nmode=3\nchip=one\n"
		  "sclk=1\nmosi=2\nselect=3\nregister_select=4\n"
		  "[chip]\npov=/p\nregisters=/r\nspeed=5000000\ngpio=two\n"
		  "vblank=1\nreset=2\ndebug=3\nboard=e660\n"
		  "[buttons]\ndebounce=9\n[input]\ndead_zone=8\n");

	const struct spi_in_settings spi = {"/t", "/u", 3, "one", 1, 2, 3, 4};
	const struct link_settings chip = {"/p", "/r", 5000000, "two", 1, 2, 3, "e660"};
	const struct display_settings display = {
		OUTPUT_FBDEV, "DSI-1", {MODE_EXACT, 800, 600, 72}, 3, UPRIGHT_NO};
	assert_memory_equal(&config.spi, &spi, sizeof(spi));
	assert_memory_equal(&config.chip, &chip, sizeof(chip));
	assert_memory_equal(&config.display, &display, sizeof(display));
	assert_string_equal(config.animations.folder, "/a b");
	assert_int_equal(config.animations.frame_ms, 50);
	assert_true(config.animations.options.all_rows && !config.animations.options.no_tear);
	assert_int_equal(config.kiosk.idle_seconds, 7);
	assert_true(config.hands.debounce_ms == 9 && config.hands.dead_zone_percent == 8);
}

static void a_playlist_has_scenes_times_and_the_beam(void **state)
{
	const struct playlist_entry *list = config.kiosk.playlist;

	load_well("[kiosk]\nplaylist = Silicon, nyancat : 20 ,, raybox:30:BEAM, Fish:beam,\n");
	assert_int_equal(config.kiosk.playlist_length, 4);
	assert_true(list[0].scene.kind == SCENE_SILICON && list[0].seconds == 60 && !list[0].beam);
	assert_true(list[1].scene.kind == SCENE_NYANCAT && list[1].seconds == 20);
	assert_true(list[2].scene.kind == SCENE_RAYBOX && list[2].seconds == 30 && list[2].beam);
	assert_true(list[3].scene.kind == SCENE_ANIMATION && list[3].beam);
	assert_string_equal(list[3].scene.name, "Fish");
}

static void the_longest_playlist_fits_on_a_line(void **state)
{
	char text[8192] = "[kiosk]\nplaylist =";

	for (int i = 0; i < PLAYLIST_MAX; i++)
		sprintf(strchr(text, '\0'), " %063d:86400:beam,", i);
	load_well(text);
	assert_int_equal(config.kiosk.playlist_length, PLAYLIST_MAX);
	assert_string_equal(config.kiosk.playlist[PLAYLIST_MAX - 1].scene.name + 60, "063");
	sprintf(strchr(text, '\0'), " raybox");
	assert_int_equal(load(text), -EINVAL);
	assert_non_null(strstr(problem.text, "64 entries"));
}

static void an_untidy_file_reads_like_a_clean_one(void **state)
{
	struct config clean;

	load_well("[kiosk]\nidle=5\nplaylist=nyancat\n[display]\nconnector=DP-1\nrotate=90\n"
		  "[buttons]\nline5=sky #ff0000\n");
	memcpy(&clean, &config, sizeof(clean));
	load_well("\xef\xbb\xbf[ Kiosk ] # caf\xe9\r\n\r\n"
		  "playlist = raybox, silicon\r\n"
		  "  IDLE = 5 ; seconds\r\n"
		  "\tPlaylist: NYANCAT   # the cat\r\n"
		  "  [DISPLAY]\r\nconnector = a-much-longer-name\r\n"
		  "connector = \"DP-1\"\r\n rotate\xc2\xa0=90 \r\n"
		  "[buttons]\r\nline5 = sky #ff0000 # red");
	assert_memory_equal(&config, &clean, sizeof(clean));
}

static void a_default_button_gives_way(void **state)
{
	load_well("[chip]\nvblank=24\n[buttons]\nnext=22\nline23=forward\n");
	assert_false(hands_settings_use_line(&config.hands, "", 24));
	assert_memory_equal(config.hands.named_lines,
			    ((int[]){GPIO_NONE, GPIO_NONE, GPIO_NONE, 25, 22}), 5 * sizeof(int));

	load_well("[chip]\nvblank=24\ngpio=expander\n");
	assert_true(hands_settings_use_line(&config.hands, "", 24));
}

static void a_mistake_changes_nothing(void **state)
{
	load_well("[kiosk]\nidle=5\n");
	assert_int_equal(load("[kiosk]\nidle=6\nidle=never\n"), -EINVAL);
	assert_int_equal(config.kiosk.idle_seconds, 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_shipped_file_shows_the_defaults),
		cmocka_unit_test(by_default_no_hardware_is_driven),
		cmocka_unit_test(each_key_reaches_its_field),
		cmocka_unit_test(a_playlist_has_scenes_times_and_the_beam),
		cmocka_unit_test(the_longest_playlist_fits_on_a_line),
		cmocka_unit_test(an_untidy_file_reads_like_a_clean_one),
		cmocka_unit_test(a_default_button_gives_way),
		cmocka_unit_test(a_mistake_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
