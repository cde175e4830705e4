#include "control/command.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "control/values.h"

enum {
	WORDS_MAX = 64
};

#define SPACES " \t\r\n\v\f"

/* `argv` is what follows the verb, and ends in NULL. Returns 0 or -EINVAL. */
typedef int verb_parser(int argc, char **argv, struct parsed_command *parsed,
			struct problem *problem);

struct verb {
	const char *name;
	enum command_kind kind;
	int fewest, most; /* arguments */
	const char *usage;
	verb_parser *parse;
};

const char *const command_pin_names[PINS] = {
	[PIN_DEBUG] = "debug", [PIN_INC_PX] = "inc_px", [PIN_INC_PY] = "inc_py",
	[PIN_REG] = "reg",     [PIN_RESET] = "reset",
};

const char *const screen_mode_names[SCREEN_MODES] = {
	[SCREEN_AUTO] = "auto",
	[SCREEN_ON] = "on",
	[SCREEN_OFF] = "off",
};

static int become_write(struct parsed_command *parsed, enum raybox_port port, size_t bits)
{
	parsed->command.spi = (struct spi_command){port, bits, parsed->spi_bytes};
	return 0;
}

static int become_register_write(struct parsed_command *parsed, enum raybox_register which,
				 const char *text, struct problem *problem)
{
	uint8_t value;

	if ((which == RAYBOX_LEAK ? leak_parse : colour_parse)(text, &value, problem) < 0)
		return -EINVAL;
	raybox_register_pack(which, value, parsed->spi_bytes);
	return become_write(parsed, RAYBOX_PORT_REGISTERS, RAYBOX_REGISTER_BITS);
}

static int parse_pov(int argc, char **argv, struct parsed_command *parsed, struct problem *problem)
{
	struct raybox_pov pov;

	if (pov_parse(argc, argv, &pov, problem) < 0)
		return -EINVAL;
	raybox_pov_pack(&pov, parsed->spi_bytes);
	return become_write(parsed, RAYBOX_PORT_POV, RAYBOX_POV_BITS);
}

static int parse_sky(int argc, char **argv, struct parsed_command *parsed, struct problem *problem)
{
	return become_register_write(parsed, RAYBOX_SKY, argv[0], problem);
}

static int parse_floor(int argc, char **argv, struct parsed_command *parsed,
		       struct problem *problem)
{
	return become_register_write(parsed, RAYBOX_FLOOR, argv[0], problem);
}

static int parse_leak(int argc, char **argv, struct parsed_command *parsed, struct problem *problem)
{
	return become_register_write(parsed, RAYBOX_LEAK, argv[0], problem);
}

static int parse_spi(int argc, char **argv, struct parsed_command *parsed, struct problem *problem)
{
	static const char *const ports[] = {
		[RAYBOX_PORT_POV] = "pov", [RAYBOX_PORT_REGISTERS] = "reg"};
	int port = text_find_name(argv[0], ports, COUNT_OF(ports));
	size_t length = 0;

	if (port < 0)
		return problem_set(problem, -EINVAL, "the port is pov or reg, not '%.40s'",
				   argv[0]);
	for (int i = 1; i < argc; i++) {
		int count = hex_parse(argv[i], parsed->spi_bytes + length,
				      sizeof(parsed->spi_bytes) - length, problem);

		if (count < 0)
			return count;
		length += (size_t)count;
	}

	int word_bits = raybox_word_bits(port);
	if (8 * length < (size_t)word_bits)
		return problem_set(
			problem, -EINVAL,
			"too short: a %s word has %d bits, so send %d..%d bytes, not %zu",
			ports[port], word_bits, (word_bits + 7) / 8, COMMAND_SPI_BYTES_MAX, length);
	return become_write(parsed, port, 8 * length);
}

static int parse_pin(int argc, char **argv, struct parsed_command *parsed, struct problem *problem)
{
	int pin = text_find_name(argv[0], command_pin_names, PINS);
	struct pin_command *command = &parsed->command.pin;

	if (pin < 0)
		return problem_set(problem, -EINVAL,
				   "the pin is debug, inc_px, inc_py, reg or reset, not '%.40s'",
				   argv[0]);
	*command = (struct pin_command){.pin = pin, .toggle = strcasecmp(argv[1], "toggle") == 0};
	if (!command->toggle && !text_to_switch(argv[1], &command->on))
		return problem_set(problem, -EINVAL, "a pin is on, off or toggle, not '%.40s'",
				   argv[1]);
	return 0;
}

static int parse_scene(int argc, char **argv, struct parsed_command *parsed,
		       struct problem *problem)
{
	return scene_name_parse(argv[0], &parsed->command.scene, problem);
}

static int parse_screen(int argc, char **argv, struct parsed_command *parsed,
			struct problem *problem)
{
	int mode = text_find_name(argv[0], screen_mode_names, SCREEN_MODES);

	if (mode < 0)
		return problem_set(problem, -EINVAL, "the screen is off, on or auto, not '%.40s'",
				   argv[0]);
	parsed->command.screen = (enum screen_mode)mode;
	return 0;
}

static int parse_beam(int argc, char **argv, struct parsed_command *parsed, struct problem *problem)
{
	return beam_command_parse(argc, argv, &parsed->command.beam, problem);
}

static int parse_play(int argc, char **argv, struct parsed_command *parsed, struct problem *problem)
{
	return play_command_parse(argc, argv, &parsed->command.play, problem);
}

static int become_stream(struct parsed_command *parsed, enum stream which, const char *count_text,
			 struct problem *problem)
{
	long long count = 0;

	if (count_text && !text_to_integer(count_text, 1, INT32_MAX, &count))
		return problem_set(problem, -EINVAL,
				   "COUNT must be a whole number in 1..%d, not '%.40s'", INT32_MAX,
				   count_text);
	parsed->command.stream = (struct stream_command){which, (uint32_t)count};
	return 0;
}

static int parse_watch(int argc, char **argv, struct parsed_command *parsed,
		       struct problem *problem)
{
	return become_stream(parsed, STREAM_VBLANKS, argv[0], problem);
}

static int parse_record(int argc, char **argv, struct parsed_command *parsed,
			struct problem *problem)
{
	return become_stream(parsed, STREAM_RECORD, NULL, problem);
}

static int parse_events(int argc, char **argv, struct parsed_command *parsed,
			struct problem *problem)
{
	return become_stream(parsed, STREAM_EVENTS, argv[0], problem);
}

static int parse_status(int argc, char **argv, struct parsed_command *parsed,
			struct problem *problem)
{
	if (argc > 0 && strcasecmp(argv[0], "--json") != 0)
		return problem_set(problem, -EINVAL, "status takes only --json, not '%.40s'",
				   argv[0]);
	parsed->command.status_as_json = argc > 0;
	return 0;
}

#define SCREENSHOT_USAGE                                                                           \
	" [--upright|--screen] (the reply has the pixels; 'beamctl screenshot FILE' saves them)"

static int parse_screenshot(int argc, char **argv, struct parsed_command *parsed,
			    struct problem *problem)
{
	static const char *const options[] = {"--upright", "--screen"};
	int option = argc > 0 ? text_find_name(argv[0], options, COUNT_OF(options)) : -1;

	if (argc > 0 && option < 0)
		return problem_set(problem, -EINVAL, "usage: screenshot" SCREENSHOT_USAGE);
	parsed->command.screenshot = (enum screenshot_kind)(SCREENSHOT_UPRIGHT + option);
	return 0;
}

static const struct verb verbs[] = {
	{"pov", COMMAND_SPI, 0, WORDS_MAX, "", parse_pov},
	{"spi", COMMAND_SPI, 2, WORDS_MAX, " pov|reg HEX", parse_spi},
	{"sky", COMMAND_SPI, 1, 1, " 0..63, or '#rrggbb' (quoted in a shell)", parse_sky},
	{"floor", COMMAND_SPI, 1, 1, " 0..63, or '#rrggbb' (quoted in a shell)", parse_floor},
	{"leak", COMMAND_SPI, 1, 1, " 0..63", parse_leak},
	{"pin", COMMAND_PIN, 2, 2, " debug|inc_px|inc_py|reg|reset on|off|toggle", parse_pin},
	{"reset", COMMAND_RESET, 0, 0, "", NULL},
	{"scene", COMMAND_SCENE, 1, 1, " NAME", parse_scene},
	{"next", COMMAND_NEXT, 0, 0, "", NULL},
	{"tour", COMMAND_TOUR, 0, 0, "", NULL},
	{"hold", COMMAND_HOLD, 0, 0, "", NULL},
	{"screen", COMMAND_SCREEN, 1, 1, " off|on|auto", parse_screen},
	{"beam", COMMAND_BEAM, 0, WORDS_MAX, "", parse_beam},
	{"play", COMMAND_PLAY, 0, WORDS_MAX, "", parse_play},
	{"reload", COMMAND_RELOAD, 0, 0, "", NULL},
	{"sync", COMMAND_SYNC, 0, 0, "", NULL},
	{"watch", COMMAND_STREAM, 0, 1, " [COUNT]", parse_watch},
	{"events", COMMAND_STREAM, 0, 1, " [COUNT]", parse_events},
	{"record", COMMAND_STREAM, 0, 0, "", parse_record},
	{"status", COMMAND_STATUS, 0, 1, " [--json]", parse_status},
	{"screenshot", COMMAND_SCREENSHOT, 0, 1, SCREENSHOT_USAGE, parse_screenshot},
};

static const struct verb *find_verb(const char *name, size_t length)
{
	for (size_t i = 0; i < COUNT_OF(verbs); i++)
		if (strncasecmp(name, verbs[i].name, length) == 0 && verbs[i].name[length] == '\0')
			return &verbs[i];
	return NULL;
}

static int unknown_verb(const char *name, struct problem *problem)
{
	problem_set(problem, 0, "unknown command '%.40s'; the commands are", name);
	for (size_t i = 0; i < COUNT_OF(verbs); i++)
		problem_set(problem, 0, "%s%s %s", problem->text, i ? "," : "", verbs[i].name);
	return -EINVAL;
}

static char *next_word(char *word)
{
	word += strcspn(word, SPACES);
	return word + strspn(word, SPACES);
}

char *command_strip(char *line)
{
	line = text_trim(text_skip_bom(line));
	if (!strchr(line, '#'))
		return line;

	const struct verb *verb = find_verb(line, strcspn(line, SPACES));
	bool takes_colour = verb && (verb->parse == parse_sky || verb->parse == parse_floor);
	char *word = takes_colour ? next_word(next_word(line)) : line;

	while (*word && *word != '#')
		word = next_word(word);
	*word = '\0';
	return text_trim(line);
}

bool command_is_known(const char *stripped)
{
	return find_verb(stripped, strcspn(stripped, SPACES));
}

bool command_is(const char *stripped, enum command_kind kind, const char **arguments)
{
	size_t length = strcspn(stripped, SPACES);
	const struct verb *verb = find_verb(stripped, length);

	*arguments = stripped + length + strspn(stripped + length, SPACES);
	return verb && verb->kind == kind;
}

int command_parse(char *line, struct parsed_command *parsed, struct problem *problem)
{
	char *words[WORDS_MAX + 1], *rest = NULL;
	int count = 0;

	words[0] = strtok_r(command_strip(line), SPACES, &rest);
	while (words[count] && count < WORDS_MAX)
		words[++count] = strtok_r(NULL, SPACES, &rest);
	if (words[count])
		return problem_set(problem, -EINVAL, "a command may have %d words", WORDS_MAX);
	if (count == 0)
		return 0;

	const struct verb *verb = find_verb(words[0], strlen(words[0]));
	if (!verb)
		return unknown_verb(words[0], problem);
	if (count - 1 < verb->fewest || count - 1 > verb->most)
		return problem_set(problem, -EINVAL, "usage: %s%s", verb->name, verb->usage);
	parsed->command = (struct command){.kind = verb->kind};
	return verb->parse && verb->parse(count - 1, words + 1, parsed, problem) < 0 ? -EINVAL : 1;
}
