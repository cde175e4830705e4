#include "config/keys.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "config/playlist_text.h"
#include "link/board_finder.h"

struct key;

/* One value on its way into its field of struct config. */
struct setting {
	const struct key *key;
	const char *value;
	void *field;
	struct problem *problem;
};

struct key {
	const char *section, *name;
	int (*set)(const struct setting *setting);
	size_t offset, size;
	const char *fallback; /* the default, as it would be typed */
	const char *meaning;  /* of a number or text, for the message */
	int low, high;
};

static int refuse(const struct setting *setting, const char *expected)
{
	return problem_set(setting->problem, -EINVAL, "%s must be %s, not '%.60s'",
			   setting->key->name, expected, setting->value);
}

static bool says(const struct setting *setting, const char *word)
{
	return strcasecmp(setting->value, word) == 0 || setting->value[0] == '\0';
}

static int store_int(const struct setting *setting, long long number)
{
	*(int *)setting->field = (int)number;
	return 0;
}

static int store_text(const struct setting *setting, const char *text)
{
	if (strlen(text) >= setting->key->size)
		return problem_set(setting->problem, -EINVAL, "%s may have %zu bytes, not %zu",
				   setting->key->name, setting->key->size - 1, strlen(text));
	memset(setting->field, 0, setting->key->size);
	memcpy(setting->field, text, strlen(text));
	return 0;
}

static int set_number(const struct setting *setting)
{
	const struct key *key = setting->key;
	long long number;

	if (text_to_integer(setting->value, key->low, key->high, &number))
		return store_int(setting, number);
	return problem_set(setting->problem, -EINVAL, "%s must be %d..%d (%s), not '%.60s'",
			   key->name, key->low, key->high, key->meaning, setting->value);
}

static int set_line(const struct setting *setting)
{
	return says(setting, "none") ? store_int(setting, GPIO_NONE) : set_number(setting);
}

static int set_frame_ms(const struct setting *setting)
{
	return says(setting, "auto") ? store_int(setting, 0) : set_number(setting);
}

static int set_switch(const struct setting *setting)
{
	return text_to_switch(setting->value, setting->field) ? 0 : refuse(setting, "yes or no");
}

static int set_name(const struct setting *setting)
{
	return store_text(setting, says(setting, "auto") ? "" : setting->value);
}

static int set_folder(const struct setting *setting)
{
	return setting->value[0] ? store_text(setting, setting->value)
				 : refuse(setting, "a folder's path");
}

static int set_device(const struct setting *setting)
{
	if (says(setting, "none"))
		return store_text(setting, "");
	return setting->value[0] == '/'
		       ? store_text(setting, setting->value)
		       : refuse(setting, "a full path such as /dev/spidev0.0, or none");
}

static int set_board(const struct setting *setting)
{
	if (says(setting, "none"))
		return store_text(setting, "");
	return board_serial_is_plain(setting->value)
		       ? store_text(setting, setting->value)
		       : refuse(setting, "a serial number that 'beamctl board' lists, or none");
}

static int set_playlist(const struct setting *setting)
{
	return playlist_text_parse(setting->value, setting->field, setting->problem);
}

static int set_output(const struct setting *setting)
{
	return display_output_parse(setting->value, setting->field, setting->problem);
}

static int set_mode(const struct setting *setting)
{
	return display_mode_parse(setting->value, setting->field, setting->problem);
}

static int set_rotate(const struct setting *setting)
{
	static const char *const turns[] = {"0", "90", "180", "270"};
	int found = text_find_name(setting->value, turns, COUNT_OF(turns));

	return found < 0 ? refuse(setting, "0, 90, 180 or 270") : store_int(setting, found);
}

static int set_upright(const struct setting *setting)
{
	enum display_upright *upright = setting->field;
	bool yes;

	if (says(setting, "auto"))
		*upright = UPRIGHT_AUTO;
	else if (text_to_switch(setting->value, &yes))
		*upright = yes ? UPRIGHT_YES : UPRIGHT_NO;
	else
		return refuse(setting, "auto, yes or no");
	return 0;
}

#define FIELD(name)                                                                                \
	.offset = offsetof(struct config, name), .size = sizeof(((struct config *)NULL)->name)
#define LINE(name) set_line, FIELD(name), "none", "a GPIO line; or none", 0, GPIO_LINE_MAX

static const struct key keys[] = {
	{"kiosk", "playlist", set_playlist, FIELD(kiosk), "raybox, silicon, compare, nyancat"},
	{"kiosk", "idle", set_number, FIELD(kiosk.idle_seconds), "30", "seconds", 1, 86400},

	{"display", "output", set_output, FIELD(display.output), "auto"},
	{"display", "connector", set_name, FIELD(display.connector), "auto"},
	{"display", "mode", set_mode, FIELD(display.mode), "auto"},
	{"display", "rotate", set_rotate, FIELD(display.quarter_turns), "0"},
	{"display", "upright", set_upright, FIELD(display.upright), "auto"},

	{"animations", "folder", set_folder, FIELD(animations.folder), BEAMD_ANIMATION_DIR},
	{"animations", "frame_ms", set_frame_ms, FIELD(animations.frame_ms), "auto",
	 "milliseconds; or auto", NYANCAT_IMAGE_MS_MIN, NYANCAT_IMAGE_MS_MAX},
	{"animations", "no_tear", set_switch, FIELD(animations.options.no_tear), "no"},
	{"animations", "all_rows", set_switch, FIELD(animations.options.all_rows), "no"},

	{"spi", "target", set_device, FIELD(spi.target), "none"},
	{"spi", "register_target", set_device, FIELD(spi.register_target), "none"},
	{"spi", "mode", set_number, FIELD(spi.mode), "0", "an SPI mode", 0, 3},
	{"spi", "chip", set_name, FIELD(spi.chip), "auto"},
	{"spi", "sclk", LINE(spi.sclk)},
	{"spi", "mosi", LINE(spi.mosi)},
	{"spi", "select", LINE(spi.select)},
	{"spi", "register_select", LINE(spi.register_select)},

	{"chip", "pov", set_device, FIELD(chip.pov), "none"},
	{"chip", "registers", set_device, FIELD(chip.registers), "none"},
	{"chip", "speed", set_number, FIELD(chip.speed_hz), "1000000",
	 "Hz; the chip takes 5 MHz at most", LINK_SPEED_HZ_MIN, LINK_SPEED_HZ_MAX},
	{"chip", "gpio", set_name, FIELD(chip.gpio), "auto"},
	{"chip", "vblank", LINE(chip.vblank)},
	{"chip", "reset", LINE(chip.reset)},
	{"chip", "debug", LINE(chip.debug)},
	{"chip", "board", set_board, FIELD(chip.board), "none"},
};

static int set(struct config *config, const struct key *key, const char *value,
	       struct problem *problem)
{
	return key->set(&(struct setting){key, value, (char *)config + key->offset, problem});
}

void config_set_defaults(struct config *config)
{
	struct problem never;

	memset(config, 0, sizeof(*config));
	hands_settings_set_defaults(&config->hands);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		set(config, &keys[i], keys[i].fallback, &never);
}

static int unknown_key(const char *section, const char *name, struct problem *problem)
{
	const char *gap = "";

	problem_set(problem, 0, "[%.40s] has no key '%.40s'; it takes", section, name);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (strcmp(keys[i].section, section) == 0) {
			problem_set(problem, 0, "%s%s %s", problem->text, gap, keys[i].name);
			gap = ",";
		}
	if (gap[0])
		return -EINVAL;
	if (section[0])
		problem_set(problem, 0, "there is no section [%.40s];", section);
	else
		problem_set(problem, 0, "'%.40s' needs a [section] above it;", name);
	return problem_set(
		problem, -EINVAL,
		"%s the sections are kiosk, display, animations, buttons, input, spi, chip",
		problem->text);
}

int config_set_key(struct config *config, const char *section, const char *key, const char *value,
		   struct problem *problem)
{
	if (strcmp(section, "buttons") == 0 || strcmp(section, "input") == 0)
		return hands_settings_set(&config->hands, section, key, value, problem);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (strcmp(keys[i].section, section) == 0 && strcmp(keys[i].name, key) == 0)
			return set(config, &keys[i], value, problem);
	return unknown_key(section, key, problem);
}
