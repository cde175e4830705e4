#include "unit.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "config/keys.h"

static struct config config;
static struct problem problem;

static int load_as(bool lenient, const char *text)
{
	int fd = memfd_create("beamd.conf", 0);
	char path[32];

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);

	int error = config_load(&config, &(struct config_sources){.file = path, .lenient = lenient},
				&problem);
	close(fd);
	return error;
}

static int load(const char *text)
{
	return load_as(false, text);
}

static void load_well(const char *text)
{
	if (load(text) < 0)
		fail_msg("%s", problem.text);
}

/* The part of a project's file from `heading` up to `next`, the start of any later heading. */
static const char *read_section(const char *name, const char *heading, const char *next)
{
	static char text[32768];

	snprintf(text, sizeof(text), "%s/../../%s", getenv("BEAMD_VECTORS"), name);

	FILE *file = fopen(text, "r");
	assert_non_null(file);
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);

	char *start = strstr(text, heading);
	assert_non_null(start);

	char *end = strstr(start + 1, next);
	if (end)
		*end = '\0';
	return start;
}

PRINTF_LIKE(1) static const char *format(const char *pattern, ...)
{
	static char text[512];
	va_list arguments;

	va_start(arguments, pattern);
	vsnprintf(text, sizeof(text), pattern, arguments);
	va_end(arguments);
	return text;
}

static const char *find(const char *text, const char *wanted)
{
	if (!strstr(text, wanted))
		fail_msg("'%s' is missing from: %.200s", wanted, text);
	return strstr(text, wanted);
}

/* The files show the package's folder, and a build may have another. */
static const char *documented_default(const struct field *key)
{
	return strcmp(key->initial, BEAMD_ANIMATION_DIR) == 0 ? "/var/lib/beamd/animations"
							      : key->initial;
}

static void the_shipped_file_shows_each_default_and_no_other_key(void **state)
{
	for (const struct config_section *section = config_sections; section->name; section++) {
		const char *text =
			read_section("etc/beamd.conf", format("\n[%s]", section->name), "\n[");
		int shown = 0;

		for (const char *at = text; (at = strstr(at + 1, "\n#"));)
			shown += isalpha((unsigned char)at[2]) != 0;
		for (const struct field *key = section->keys; key->name; key++) {
			if (key->initial)
				find(text,
				     format("\n#%s =%s%s\n", key->name, key->initial[0] ? " " : "",
					    documented_default(key)));
			shown -= key->initial != NULL;
		}
		assert_int_equal(shown, 0);
	}
}

static void check_man_entry(const char *section_text, const struct field *key)
{
	const char *start = strstr(section_text, format("\n*%s*", key->name));
	char entry[2048];

	snprintf(entry, sizeof(entry), "%s",
		 start ? start : find(section_text, format(", *%s*", key->name)));
	if (strstr(entry, "\n\n"))
		*strstr(entry, "\n\n") = '\0';
	if (key->parse != playlist_text_parse)
		find(find(entry, "Default"), documented_default(key));
	if (key->parse == field_integer)
		find(entry, format("%.0f..%.0f", key->low, key->high));
	for (const char *const *choice = key->choices; choice && *choice; choice++)
		find(entry, *choice);
}

static void the_man_page_has_each_key_with_its_default_range_and_choices(void **state)
{
	for (const struct config_section *section = config_sections; section->name; section++) {
		const char *text = read_section("docs/man/beamd.conf.5.scd",
						format("\n# [%s]", section->name), "\n# ");

		for (const struct field *key = section->keys; key->name; key++)
			if (key->initial)
				check_man_entry(text, key);
	}
}

static void every_default_is_accepted(void **state)
{
	for (const struct config_section *section = config_sections; section->name; section++)
		for (const struct field *key = section->keys; key->name; key++)
			if (key->initial && field_set(key, key->initial, &config, &problem) < 0)
				fail_msg("%s", problem.text);
}

static bool has_button_on(int line)
{
	struct wired_button buttons[BUTTONS_MAX];

	for (int i = controls_settings_list_buttons(&config.controls, buttons); i-- > 0;)
		if (buttons[i].line == line)
			return true;
	return false;
}

static void by_default_no_hardware_is_driven(void **state)
{
	const struct link_settings *chip = &config.chip;

	config_set_defaults(&config);
	assert_false(chip->pov[0] || chip->registers[0] || chip->board[0] || config.spi.target[0]);
	assert_true(chip->reset == GPIO_NONE && chip->debug == GPIO_NONE);
	assert_int_equal(chip->speed_hz, LINK_SPEED_HZ_DEFAULT);
	assert_int_equal(config.kiosk.playlist_length, 5);
	assert_int_equal(config.controls.named_lines[0], BUTTON_FIRST_LINE);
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
	static const struct display_settings display = {
		OUTPUT_FBDEV, "DSI-1", {MODE_EXACT, 800, 600, 72, false}, 3, LAYOUT_AUTO,
		UPRIGHT_NO,   false};
	assert_memory_equal(&config.spi, &spi, sizeof(spi));
	assert_memory_equal(&config.chip, &chip, sizeof(chip));
	assert_memory_equal(&config.display, &display, sizeof(display));
	assert_string_equal(config.animations.folders.main, "/a b");
	assert_int_equal(config.animations.options.image_ms, 50);
	assert_true(config.animations.options.all_rows && !config.animations.options.no_tear);
	assert_int_equal(config.kiosk.idle_seconds, 7);
	assert_true(config.controls.debounce_ms == 9 && config.controls.dead_zone_percent == 8);
}

static void a_playlist_has_scenes_times_and_the_beam(void **state)
{
	const struct playlist_entry *list = config.kiosk.playlist;

	load_well("[kiosk]\nplaylist = Silicon, nyancat : 20 ,, raybox:30:BEAM, Fish:beam,\n");
	assert_int_equal(config.kiosk.playlist_length, 4);
	assert_true(strcmp(list[0].scene.text, "silicon") == 0 && list[0].seconds == 60 &&
		    !list[0].beam);
	assert_true(strcmp(list[1].scene.text, "nyancat") == 0 && list[1].seconds == 20);
	assert_true(strcmp(list[2].scene.text, "raybox") == 0 && list[2].seconds == 30 &&
		    list[2].beam);
	assert_true(list[3].beam);
	assert_string_equal(list[3].scene.text, "Fish");
}

static void the_longest_playlist_fits_on_a_line(void **state)
{
	char text[8192] = "[kiosk]\nplaylist =";

	for (int i = 0; i < PLAYLIST_MAX; i++)
		sprintf(strchr(text, '\0'), " %063d:86400:beam,", i);
	load_well(text);
	assert_int_equal(config.kiosk.playlist_length, PLAYLIST_MAX);
	assert_string_equal(config.kiosk.playlist[PLAYLIST_MAX - 1].scene.text + 60, "063");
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
	assert_false(has_button_on(24));
	assert_memory_equal(config.controls.named_lines,
			    ((int[]){GPIO_NONE, GPIO_NONE, GPIO_NONE, 25, 22}), 5 * sizeof(int));

	load_well("[chip]\nvblank=24\ngpio=expander\n");
	assert_true(has_button_on(24));
}

static void a_line_of_none_has_no_button_and_is_free_for_other_uses(void **state)
{
	load_well("[buttons]\nline26 = none\nLINE22 = None\nline24 = none\n[chip]\nvblank=24\n");
	for (int line = 22; line <= 26; line++)
		assert_int_equal(has_button_on(line), line == 23 || line == 25);
	assert_int_equal(config.chip.vblank, 24);
}

static void the_header_is_one_chip_under_either_name(void **state)
{
	load_well("[chip]\nvblank=24\ngpio=pinctrl-bcm2711\n");
	assert_false(has_button_on(24));
	assert_int_equal(load("[buttons]\nchip=pinctrl-rp1\nnext=5\n[chip]\nreset=5\n"), -EINVAL);
	find(problem.text, "GPIO line 5");
}

static void a_colour_is_no_comment(void **state)
{
	load_well("[kiosk]\nsky = #ff0000\nfloor=#00FF00 ; green\n[chip]\npov = #/dev/spidev0.0\n"
		  "[display]\nconnector = #facade wall\n");
	assert_int_equal(config.kiosk.sky, 0x03);
	assert_int_equal(config.kiosk.floor, 0x0c);
	assert_true(!config.chip.pov[0] && !config.display.connector[0]);
}

static void a_forgotten_number_is_not_never(void **state)
{
	assert_int_equal(load("[kiosk]\nscript_idle = # seconds\n"), -EINVAL);
	find(problem.text, "or never");
}

static void none_off_and_no_are_one_word(void **state)
{
	static const char *const words[] = {"none", "OFF", "No", "false"};

	for (size_t i = 0; i < COUNT_OF(words); i++) {
		const char *word = words[i];

		load_well(format("[buttons]\nchip=%s\nline5=next\npull=%s\n[input]\nkeyboards=%s\n"
				 "[spi]\nchip=%s\nsclk=1\n[chip]\npov=%s\nreset=%s\ndebug=0\n",
				 word, word, word, word, word, word));
		assert_false(has_button_on(5) || has_button_on(22) || config.controls.pull);
		assert_int_equal(config.controls.keyboards, LISTEN_OFF);
		assert_true(config.spi.sclk == GPIO_NONE && config.chip.reset == GPIO_NONE);
		assert_true(!config.chip.pov[0] && config.chip.debug == 0);
	}
	load_well("[display]\nupright=1\nupright=\n[buttons]\nchip=\nnext=\n");
	assert_true(config.display.upright == UPRIGHT_AUTO && has_button_on(22));
	assert_false(has_button_on(26));
	assert_int_equal(load("[display]\nrotate=no\n"), -EINVAL);
}

static void wrong_values_name_the_fix(void **state)
{
	static const char *const wrong[][2] = {
		{"[buttons]\ndebug=GPIO24", "(a GPIO line) or none"},
		{"[buttons]\ndebounce=-1", "milliseconds"},
		{"[buttons]\nactive=yes", "switch to ground"},
		{"[buttons]\nchip=a label that is far too long for a chip", "31 bytes"},
		{"[buttons]\nline512=next", "line0 to line511"},
		{"[buttons]\nline5=sync", "can't be bound"},
		{"[buttons]\nline5=watch", "can't be bound"},
		{"[buttons]\nline5=Status --json", "can't be bound"},
		{"[buttons]\nline5=screenshot", "can't be bound"},
		{"[buttons]\nline5=foward", "such as forward"},
		{"[buttons]\nline5=play dance", "forward, back"},
		{"[buttons]\ndebug=24\nline024=forward", "GPIO line 24"},
		{"[input]\nkeyboards=maybe", "auto, always or off"},
		{"[input]\ndead_zone=0.2", "percent"},
		{"[input]\nkey_nonesuch=next", "evtest"},
	};

	for (size_t i = 0; i < COUNT_OF(wrong); i++) {
		assert_int_equal(load(wrong[i][0]), -EINVAL);
		find(problem.text, wrong[i][1]);
	}
}

static int bind_line(const char *key, const char *action)
{
	return config_set_key(&config, "buttons", key, action, &problem);
}

static void bindings_have_limits_and_a_later_one_wins(void **state)
{
	config_set_defaults(&config);
	for (int line = 0; line <= BINDINGS_MAX; line++)
		assert_int_equal(bind_line(format("line%d", line), "next"),
				 line < BINDINGS_MAX ? 0 : -EINVAL);
	assert_int_equal(bind_line("line3", "None"), 0);
	assert_int_equal(bind_line("line3", format("sky %0*d", ACTION_TEXT_SIZE - 4, 1)), -EINVAL);
	assert_true(has_button_on(2) && !has_button_on(3));
}

static void a_mistake_changes_nothing(void **state)
{
	load_well("[kiosk]\nidle=5\n");
	assert_int_equal(load("[kiosk]\nidle=6\nidle=never\n"), -EINVAL);
	assert_int_equal(config.kiosk.idle_seconds, 5);
}

/* Each pair is a file with mistakes, and a good file that must come to the same. */
static void a_lenient_load_is_never_less_safe(void **state)
{
#define NO_CONSOLE "[input]\nconsole=off\n"
#define NO_BUTTONS "[buttons]\nchip=none\n"
	static const char *const cases[][2] = {
		{"[kiosk]\nidle=5\nidle=x\nplaylist=nyancat\nplaylist=compare,a b\n",
		 "[kiosk]\nidle=5\nplaylist=nyancat\n"},
		{"[display] upright = yes\nrotate=90\n", "[display]\nrotate=90\n"},
		{"[display]\nmode=huge\n[spi]\ntarget=/t\n", "[spi]\ntarget=/t\n"},
		{"[input]\nconsole=of\nflipped=on\n", NO_CONSOLE "flipped=on\n"},
		{"[input]\nconsole=on\nconsol=off\n", NO_CONSOLE},
		{"[input]\nconsole off\n", NO_CONSOLE},
		{"[input] console = off\n", NO_CONSOLE},
		{"[inptu]\nconsol=off\n", NO_CONSOLE},
		{"[kiosk]\nconsole=off\n", NO_CONSOLE},
		{"console=off\n", NO_CONSOLE},
		{"[input]\nconsole=of\nconsole=on\n", "[input]\nconsole=on\n"},
		{"[input]\nkey_r=non\ngamepads=of\n", NO_CONSOLE "key_r=none\ngamepads=off\n"},
		{"[buttons]\nreset=non\nline5=next\nchip=auto\n", NO_BUTTONS},
		{"[butons]\nchip=none\n", NO_BUTTONS NO_CONSOLE},
		{"[chip]\ngpoi=expander\nreset=5\npov=/p\nboard=e6\n", ""},
		{"[buttons]\nnext=5\n[chip\nreset=6\n", "[buttons]\nnext=5\n"},
		{"[spi]\nsclk=4x\nmosi=5\nselect=25\n", "[buttons]\nreset=none\n"},
		{"[spi]\nsclk=4\n", ""},
		{"[buttons]\nnext=5\n[chip]\nreset=5\n", NO_BUTTONS},
		{"[chip]\npov=/dev/spidev9.0\nreset=5\n", ""},
		{"\xff\xfe[", NO_BUTTONS NO_CONSOLE},
	};
	static struct config equal;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		load_well(cases[i][1]);
		memcpy(&equal, &config, sizeof(equal));
		assert_true(load(cases[i][0]) < 0);
		assert_int_equal(load_as(true, cases[i][0]), 0);
		find(config.mistakes.lines[0], "/proc/self/fd/");
		memset(&config.mistakes, 0, sizeof(config.mistakes));
		if (memcmp((char *)&config, (char *)&equal, sizeof(equal)) != 0)
			fail_msg("%s", cases[i][0]);
	}
}

static void the_first_mistakes_are_kept_with_a_summary(void **state)
{
	const struct config_mistakes *mistakes = &config.mistakes;

	assert_int_equal(load_as(true, "[input]\na\nb\nc\nd\ne\n[spi]\nmode=\x1b\n"), 0);
	assert_int_equal(mistakes->count, 6);
	find(mistakes->lines[3], ":5: expected");
	assert_string_equal(mistakes->lines[4], "and 2 more");
	assert_string_equal(mistakes->lines[5],
			    "switched off until this is corrected: [input] console, [spi]");
	assert_int_equal(load_as(true, "[kiosk]\nidle=5\n"), 0);
	assert_int_equal(mistakes->count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_shipped_file_shows_each_default_and_no_other_key),
		cmocka_unit_test(the_man_page_has_each_key_with_its_default_range_and_choices),
		cmocka_unit_test(every_default_is_accepted),
		cmocka_unit_test(none_off_and_no_are_one_word),
		cmocka_unit_test(wrong_values_name_the_fix),
		cmocka_unit_test(bindings_have_limits_and_a_later_one_wins),
		cmocka_unit_test(by_default_no_hardware_is_driven),
		cmocka_unit_test(each_key_reaches_its_field),
		cmocka_unit_test(a_playlist_has_scenes_times_and_the_beam),
		cmocka_unit_test(the_longest_playlist_fits_on_a_line),
		cmocka_unit_test(an_untidy_file_reads_like_a_clean_one),
		cmocka_unit_test(a_default_button_gives_way),
		cmocka_unit_test(a_line_of_none_has_no_button_and_is_free_for_other_uses),
		cmocka_unit_test(the_header_is_one_chip_under_either_name),
		cmocka_unit_test(a_colour_is_no_comment),
		cmocka_unit_test(a_forgotten_number_is_not_never),
		cmocka_unit_test(a_mistake_changes_nothing),
		cmocka_unit_test(a_lenient_load_is_never_less_safe),
		cmocka_unit_test(the_first_mistakes_are_kept_with_a_summary),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
