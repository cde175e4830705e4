#include "config/keys.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"
#include "chips/nyancat/nyancat.h"
#include "link/board_finder.h"

int config_parse_line(const struct field *field, const char *text, void *member,
		      struct problem *problem)
{
	return field_integer(field, text, member, problem);
}

int config_parse_device(const struct field *field, const char *text, void *member,
			struct problem *problem)
{
	if (text[0] != '/' && !field_is_word(field, text))
		return field_refuse(field, text, "a full path such as /dev/spidev0.0", problem);
	return field_text(field, text, member, problem);
}

static int parse_folder(const struct field *field, const char *text, void *member,
			struct problem *problem)
{
	if (!text[0])
		return field_refuse(field, text, "a folder's path", problem);
	return field_text(field, text, member, problem);
}

static int parse_board(const struct field *field, const char *text, void *member,
		       struct problem *problem)
{
	if (!board_serial_is_plain(text) && !field_is_word(field, text))
		return field_refuse(field, text, "a serial number that 'beamctl board' lists",
				    problem);
	return field_text(field, text, member, problem);
}

static int parse_output(const struct field *field, const char *text, void *member,
			struct problem *problem)
{
	return display_output_parse(text, member, problem);
}

static int parse_mode(const struct field *field, const char *text, void *member,
		      struct problem *problem)
{
	return display_mode_parse(text, member, problem);
}

/* The GPIO line of a key such as line5, or -1. */
static int line_of(const char *key)
{
	long long line;

	if (strncmp(key, "line", 4) != 0 || !text_to_integer(key + 4, 0, GPIO_LINE_MAX, &line))
		return -1;
	return (int)line;
}

static int parse_binding(const struct field *field, const char *text, void *member,
			 struct problem *problem)
{
	return bindings_set(member, field->code_of(field->name),
			    field_is_word(field, text) ? "" : text, problem);
}

static int caption_code_of(const char *key)
{
	return captions_takes_key(key) ? 0 : -1;
}

static int parse_caption(const struct field *field, const char *text, void *member,
			 struct problem *problem)
{
	return captions_set(member, field->name, text, problem);
}

#define AT(name) MEMBER(struct config, name)
#define NUMBER(name, from, to, unit) field_integer, AT(name), from, to, unit
#define LINE(name)                                                                                 \
	config_parse_line, AT(name), 0, GPIO_LINE_MAX, "a GPIO line", .word = "none",              \
								      .word_value = GPIO_NONE
#define DEVICE(name) config_parse_device, AT(name), .word = "none", .initial = "none"
#define NAME(name) field_text, AT(name), .word = "auto", .initial = "auto"
#define LISTENING CHOICES([LISTEN_AUTO] = "auto", [LISTEN_ALWAYS] = "always", [LISTEN_OFF] = "off")

static const struct field kiosk_keys[] = {
	{"playlist", playlist_text_parse, AT(kiosk),
	 .initial = "raybox:60, silicon:30, compare:30, nyancat:20, raybox:25:beam"},
	{"idle", NUMBER(kiosk.idle_seconds, 1, 86400, "seconds"), .initial = "30"},
	{"script_idle", NUMBER(kiosk.script_idle_seconds, 1, 86400, "seconds"), .word = "never",
	 .initial = "600"},
	{"sky", field_colour, AT(kiosk.sky), .initial = "0x39"},
	{"floor", field_colour, AT(kiosk.floor), .initial = "0x15"},
	{"hours", field_hours, AT(kiosk.hours), .word = "always", .initial = "always"},
	{"trust_clock", field_switch, AT(kiosk.trust_clock), .initial = "no"},
	{0},
};

static const struct field display_keys[] = {
	{"output", parse_output, AT(display.output), .initial = "auto"},
	{"connector", NAME(display.connector)},
	{"mode", parse_mode, AT(display.mode), .initial = "auto"},
	{"rotate", field_choice, AT(display.quarter_turns), CHOICES("0", "90", "180", "270"),
	 .initial = "0"},
	{"layout", field_choice, AT(display.layout), .word = "auto", .initial = "auto",
	 CHOICES([LAYOUT_AUTO] = "auto", [LAYOUT_EXHIBIT] = "exhibit", [LAYOUT_CHIP] = "chip")},
	{"upright", field_choice, AT(display.upright), .word = "auto", .initial = "auto",
	 CHOICES([UPRIGHT_AUTO] = "auto", [UPRIGHT_NO] = "no", [UPRIGHT_YES] = "yes")},
	{"fullscreen", field_switch, AT(display.fullscreen), .initial = "no"},
	{0},
};

static const struct field captions_keys[] = {
	{"font", field_text, AT(captions.font), .word = "auto", .initial = "auto"},
	{"title, a scene's NAME, NAME.title and NAME.beam, a button such as line26, and the words "
	 "that beamd.conf(5) lists",
	 parse_caption, AT(captions), .code_of = caption_code_of},
	{0},
};

static const struct field animations_keys[] = {
	{"folder", parse_folder, AT(animations.folders.main), .initial = BEAMD_ANIMATION_DIR},
	{"frame_ms",
	 NUMBER(animations.options.image_ms, NYANCAT_IMAGE_MS_MIN, NYANCAT_IMAGE_MS_MAX,
		"milliseconds"),
	 .word = "auto", .initial = "auto"},
	{"no_tear", field_switch, AT(animations.options.no_tear), .initial = "no"},
	{"all_rows", field_switch, AT(animations.options.all_rows), .initial = "no"},
	{0},
};

static const struct field buttons_keys[] = {
	{"chip", NAME(controls.chip), .safe = "none"},
	{"inc_px", LINE(controls.named_lines[0]), .initial = "22"},
	{"inc_py", LINE(controls.named_lines[1]), .initial = "23"},
	{"debug", LINE(controls.named_lines[2]), .initial = "24"},
	{"reset", LINE(controls.named_lines[3]), .initial = "25"},
	{"next", LINE(controls.named_lines[4]), .initial = "26"},
	{"active", field_choice, AT(controls.active_high), CHOICES("low", "high"),
	 .hint = "a switch to ground, or to 3.3 V", .initial = "low"},
	{"pull", field_switch, AT(controls.pull), .initial = "on"},
	{"debounce", NUMBER(controls.debounce_ms, 0, 1000, "milliseconds"), .initial = "5"},
	{"line0 to line511", parse_binding, AT(controls.lines), .word = "none", .safe = "none",
	 .code_of = line_of},
	{0},
};

static const struct field input_keys[] = {
	/* Off is not the safer value here: it leaves the keys to the login prompt behind us. */
	{"keyboards", field_choice, AT(controls.keyboards), LISTENING, .initial = "auto"},
	{"gamepads", field_choice, AT(controls.gamepads), LISTENING, .initial = "auto",
	 .safe = "off"},
	{"touch", field_choice, AT(controls.touch), LISTENING, .initial = "auto", .safe = "off"},
	{"console", field_choice, AT(controls.console), CHOICES("off", "on", "start"),
	 .initial = "start", .safe = "off"},
	{"console_idle", NUMBER(controls.console_idle_seconds, 1, 86400, "seconds"),
	 .initial = "600"},
	{"flipped", field_switch, AT(controls.flipped), .initial = "off"},
	{"vertical_mouse", field_switch, AT(controls.vertical_mouse), .initial = "off"},
	{"mouse_speed", NUMBER(controls.mouse_percent, 0, 1000, "percent"), .initial = "100"},
	{"dead_zone", NUMBER(controls.dead_zone_percent, 1, 90, "percent"), .initial = "20"},
	{"names as evtest shows them, such as key_f1, btn_south or abs_z", parse_binding,
	 AT(controls.keys), .word = "none", .safe = "none", .code_of = binding_code_of},
	{0},
};

static const struct field spi_keys[] = {
	{"target", DEVICE(spi.target)},
	{"register_target", DEVICE(spi.register_target)},
	{"mode", field_integer, AT(spi.mode), .high = 3, .initial = "0"},
	{"chip", NAME(spi.chip)},
	{"sclk", LINE(spi.sclk), .initial = "none"},
	{"mosi", LINE(spi.mosi), .initial = "none"},
	{"select", LINE(spi.select), .initial = "none"},
	{"register_select", LINE(spi.register_select), .initial = "none"},
	{0},
};

static const struct field chip_keys[] = {
	{"pov", DEVICE(chip.pov)},
	{"registers", DEVICE(chip.registers)},
	{"speed",
	 NUMBER(chip.speed_hz, LINK_SPEED_HZ_MIN, LINK_SPEED_HZ_MAX,
		"Hz; the chip takes 5 MHz at most"),
	 .initial = "1000000"},
	{"gpio", NAME(chip.gpio)},
	{"vblank", LINE(chip.vblank), .initial = "none"},
	{"reset", LINE(chip.reset), .initial = "none"},
	{"debug", LINE(chip.debug), .initial = "none"},
	{"board", parse_board, AT(chip.board), .word = "none", .initial = "none"},
	{0},
};

const struct config_section config_sections[] = {
	{"kiosk", .keys = kiosk_keys},
	{"display", .keys = display_keys},
	{"captions", .keys = captions_keys},
	{"animations", .keys = animations_keys},
	{"buttons", buttons_keys, .gpio_chip = offsetof(struct config, controls.chip),
	 .is_hardware = true},
	{"input", .keys = input_keys, .guarded_key = "console"},
	{"spi", spi_keys, .gpio_chip = offsetof(struct config, spi.chip), .is_hardware = true},
	{"chip", chip_keys, .gpio_chip = offsetof(struct config, chip.gpio), .is_hardware = true},
	{0},
};

void config_set_defaults(struct config *config)
{
	struct problem never;

	memset(config, 0, sizeof(*config));
	for (const struct config_section *section = config_sections; section->name; section++)
		for (const struct field *row = section->keys; row->name; row++)
			if (row->initial)
				field_set(row, row->initial, config, &never);
}

const struct config_section *config_find_section(const char *name)
{
	for (const struct config_section *section = config_sections; section->name; section++)
		if (strcmp(section->name, name) == 0)
			return section;
	return NULL;
}

const struct field *config_find_key(const struct config_section *section, const char *key)
{
	for (const struct field *row = section->keys; row->name; row++)
		if (row->code_of ? row->code_of(key) >= 0 : strcmp(row->name, key) == 0)
			return row;
	return NULL;
}

static int refuse_section(const char *section, const char *key, struct problem *problem)
{
	if (section[0])
		problem_set(problem, 0, "there is no section [%.40s];", section);
	else
		problem_set(problem, 0, "'%.40s' needs a [section] above it;", key);
	for (const struct config_section *known = config_sections; known->name; known++)
		problem_set(problem, 0, "%s%s %s", problem->text,
			    known > config_sections ? "," : " the sections are", known->name);
	return -EINVAL;
}

static int refuse_key(const struct config_section *section, const char *key,
		      struct problem *problem)
{
	problem_set(problem, 0, "[%s] has no key '%.40s'; it takes", section->name, key);
	for (const struct field *row = section->keys; row->name; row++)
		problem_set(problem, 0, "%s%s %s%s", problem->text, row > section->keys ? "," : "",
			    row->code_of ? "and " : "", row->name);
	return -EINVAL;
}

int config_set_key(struct config *config, const char *section, const char *key, const char *value,
		   struct problem *problem)
{
	const struct config_section *known = config_find_section(section);
	const struct field *row = known ? config_find_key(known, key) : NULL;

	if (!row)
		return known ? refuse_key(known, key, problem)
			     : refuse_section(section, key, problem);

	struct field named = *row;
	named.name = key;
	return field_set(&named, value, config, problem);
}
