#include "control/command.h"

#include <assert.h>
#include <ctype.h>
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

/* What a verb of COMMAND_SPI writes, if not one register. */
enum {
	WRITES_POV = RAYBOX_REGISTERS,
	WRITES_BYTES,
};

struct verb {
	const char *name;
	enum command_kind kind;
	int fewest, most; /* arguments */
	const char *usage;
	int target; /* the register that it writes, or the stream that it asks for */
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

/* The parsers take the words after the verb, which end in NULL, and return 0 or -EINVAL. */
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
	parsed->command.spi = (struct spi_command){port, 8 * length, parsed->spi_bytes};
	return 0;
}

static int parse_write(int target, int argc, char **argv, struct parsed_command *parsed,
		       struct problem *problem)
{
	enum raybox_port port = target == WRITES_POV ? RAYBOX_PORT_POV : RAYBOX_PORT_REGISTERS;
	struct raybox_pov pov;
	uint8_t value;

	if (target == WRITES_BYTES)
		return parse_spi(argc, argv, parsed, problem);
	if (target == WRITES_POV) {
		if (pov_parse(argc, argv, &pov, problem) < 0)
			return -EINVAL;
		raybox_pov_pack(&pov, parsed->spi_bytes);
	} else {
		if ((target == RAYBOX_LEAK ? leak_parse : colour_parse)(argv[0], &value, problem) <
		    0)
			return -EINVAL;
		raybox_register_pack(target, value, parsed->spi_bytes);
	}
	parsed->command.spi =
		(struct spi_command){port, (size_t)raybox_word_bits(port), parsed->spi_bytes};
	return 0;
}

static int parse_pin(const char *name, const char *level, struct pin_command *command,
		     struct problem *problem)
{
	int pin = text_find_name(name, command_pin_names, PINS);

	if (pin < 0)
		return problem_set(problem, -EINVAL,
				   "the pin is debug, inc_px, inc_py, reg or reset, not '%.40s'",
				   name);
	*command = (struct pin_command){.pin = pin, .toggle = strcasecmp(level, "toggle") == 0};
	if (!command->toggle && !text_to_switch(level, &command->on))
		return problem_set(problem, -EINVAL, "a pin is on, off or toggle, not '%.40s'",
				   level);
	return 0;
}

static int parse_arguments(const struct verb *verb, int argc, char **argv,
			   struct parsed_command *parsed, struct problem *problem)
{
	static const char *const shots[] = {"--upright", "--screen"};
	struct command *command = &parsed->command;
	long long count = 0;
	int found;

	switch (verb->kind) {
	case COMMAND_SPI:
		return parse_write(verb->target, argc, argv, parsed, problem);
	case COMMAND_PIN:
		assert(argc == 2);
		return parse_pin(argv[0], argv[1], &command->pin, problem);
	case COMMAND_SCENE:
		return scene_name_parse(argv[0], &command->scene, problem);
	case COMMAND_BEAM:
		return beam_command_parse(argc, argv, &command->beam, problem);
	case COMMAND_PLAY:
		return play_command_parse(argc, argv, &command->play, problem);
	case COMMAND_SCREEN:
		found = text_find_name(argv[0], screen_mode_names, SCREEN_MODES);
		if (found < 0)
			return problem_set(problem, -EINVAL,
					   "the screen is off, on or auto, not '%.40s'", argv[0]);
		command->screen = (enum screen_mode)found;
		return 0;
	case COMMAND_STREAM:
		if (argc > 0 && !text_to_integer(argv[0], 1, INT32_MAX, &count))
			return problem_set(problem, -EINVAL,
					   "COUNT must be a whole number in 1..%d, not '%.40s'",
					   INT32_MAX, argv[0]);
		command->stream = (struct stream_command){verb->target, (uint32_t)count};
		return 0;
	case COMMAND_STATUS:
		if (argc > 0 && strcasecmp(argv[0], "--json") != 0)
			return problem_set(problem, -EINVAL,
					   "status takes only --json, not '%.40s'", argv[0]);
		command->status_as_json = argc > 0;
		return 0;
	case COMMAND_SCREENSHOT:
		found = argc > 0 ? text_find_name(argv[0], shots, COUNT_OF(shots)) : -1;
		if (argc > 0 && found < 0)
			return problem_set(problem, -EINVAL, "usage: screenshot%s", verb->usage);
		command->screenshot = (enum screenshot_kind)(SCREENSHOT_UPRIGHT + found);
		return 0;
	default:
		return 0;
	}
}

static const struct verb verbs[] = {
	{"pov", COMMAND_SPI, 0, WORDS_MAX, "", WRITES_POV},
	{"spi", COMMAND_SPI, 2, WORDS_MAX, " pov|reg HEX", WRITES_BYTES},
	{"sky", COMMAND_SPI, 1, 1, " 0..63, or '#rrggbb' (quoted in a shell)", RAYBOX_SKY},
	{"floor", COMMAND_SPI, 1, 1, " 0..63, or '#rrggbb' (quoted in a shell)", RAYBOX_FLOOR},
	{"leak", COMMAND_SPI, 1, 1, " 0..63", RAYBOX_LEAK},
	{"pin", COMMAND_PIN, 2, 2, " debug|inc_px|inc_py|reg|reset on|off|toggle", 0},
	{"reset", COMMAND_RESET, 0, 0, "", 0},
	{"scene", COMMAND_SCENE, 1, 1, " NAME", 0},
	{"next", COMMAND_NEXT, 0, 0, "", 0},
	{"tour", COMMAND_TOUR, 0, 0, "", 0},
	{"hold", COMMAND_HOLD, 0, 0, "", 0},
	{"screen", COMMAND_SCREEN, 1, 1, " off|on|auto", 0},
	{"beam", COMMAND_BEAM, 0, WORDS_MAX, "", 0},
	{"play", COMMAND_PLAY, 0, WORDS_MAX, "", 0},
	{"reload", COMMAND_RELOAD, 0, 0, "", 0},
	{"sync", COMMAND_SYNC, 0, 0, "", 0},
	{"watch", COMMAND_STREAM, 0, 1, " [COUNT]", STREAM_VBLANKS},
	{"events", COMMAND_STREAM, 0, 1, " [COUNT]", STREAM_EVENTS},
	{"record", COMMAND_STREAM, 0, 0, "", STREAM_RECORD},
	{"status", COMMAND_STATUS, 0, 1, " [--json]", 0},
	{"screenshot", COMMAND_SCREENSHOT, 0, 1,
	 " [--upright|--screen] (the reply has the pixels; 'beamctl screenshot FILE' saves them)",
	 0},
};

static const struct verb *find_verb(const char *name, size_t length)
{
	int first = tolower((unsigned char)*name); /* which rules out most, and costs far less */

	for (size_t i = 0; i < COUNT_OF(verbs); i++)
		if (first == verbs[i].name[0] && strncasecmp(name, verbs[i].name, length) == 0 &&
		    verbs[i].name[length] == '\0')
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
	text_replace_no_break_spaces(line);
	line = text_trim(text_skip_bom(line));
	if (!strchr(line, '#'))
		return line;

	const struct verb *verb = find_verb(line, strcspn(line, SPACES));
	bool takes_colour = verb && verb->kind == COMMAND_SPI &&
			    (verb->target == RAYBOX_SKY || verb->target == RAYBOX_FLOOR);
	char *word = takes_colour ? next_word(next_word(line)) : line;

	while (*word && *word != '#')
		word = next_word(word);
	*word = '\0';
	return text_trim(line);
}

int command_kind_of(const char *stripped, const char **arguments)
{
	size_t length = strcspn(stripped, SPACES);
	const struct verb *verb = find_verb(stripped, length);

	*arguments = stripped + length + strspn(stripped + length, SPACES);
	return verb ? (int)verb->kind : -1;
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
	return parse_arguments(verb, count - 1, words + 1, parsed, problem) < 0 ? -EINVAL : 1;
}
