#include "video/files/pin_script.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/text_file.h"

enum {
	HOLD_WORDS = 4,
	CHECK_WORDS = 2,
};

struct words {
	int count; /* may be more than were kept */
	char *at[HOLD_WORDS];
};

/* Words are a few bytes long, and setting up strtok() for each would take longer than this. */
static struct words split(char *line)
{
	struct words words = {0};

	for (bool in_word = false; *line; line++) {
		bool is_gap = *line == ' ' || *line == '\t';

		if (is_gap)
			*line = '\0';
		else if (!in_word && words.count++ < HOLD_WORDS)
			words.at[words.count - 1] = line;
		in_word = !is_gap;
	}
	return words;
}

static bool read_hex(const char *text, uint32_t high, uint32_t *value)
{
	char *end;
	unsigned long long parsed = strtoull(text, &end, 16);

	*value = (uint32_t)parsed;
	return isxdigit((unsigned char)*text) && *end == '\0' && parsed <= high;
}

static int parse_check(struct words words, struct pin_check *check, struct problem *problem)
{
	*check = (struct pin_check){0};
	if (words.count != 0 && words.count != CHECK_WORDS)
		return problem_set(problem, -EINVAL,
				   "= takes two checksums, as designed and as fabricated; "
				   "write - for one that you don't know");
	for (int i = 0; i < words.count; i++) {
		check->given[i] = strcmp(words.at[i], "-") != 0;
		if (check->given[i] && !read_hex(words.at[i], UINT32_MAX, &check->expected[i]))
			return problem_set(problem, -EINVAL,
					   "a checksum is up to 8 hex digits, or -, not '%.40s'",
					   words.at[i]);
	}
	return 0;
}

static int parse_hold(struct words words, struct pin_hold *hold, struct problem *problem)
{
	static const char *const ports[] = {"ui_in", "uio_in"};
	long long clocks, rst_n;
	uint32_t pins[COUNT_OF(ports)];

	if (words.count != HOLD_WORDS)
		return problem_set(problem, -EINVAL,
				   "expected the four values CLOCKS RST_N UI_IN UIO_IN, as in "
				   "'800 1 04 10', but found %d",
				   words.count);
	if (!text_to_integer(words.at[0], 0, PIN_SCRIPT_CLOCKS_MAX, &clocks))
		return problem_set(problem, -EINVAL,
				   "clocks must be a whole number of 0..%" PRIu64 ", not '%.40s'",
				   PIN_SCRIPT_CLOCKS_MAX, words.at[0]);
	if (!text_to_integer(words.at[1], 0, 1, &rst_n))
		return problem_set(problem, -EINVAL, "rst_n must be 0 or 1, not '%.40s'",
				   words.at[1]);
	for (size_t i = 0; i < COUNT_OF(ports); i++)
		if (!read_hex(words.at[2 + i], UINT8_MAX, &pins[i]))
			return problem_set(problem, -EINVAL, "%s must be hex, 00..ff, not '%.40s'",
					   ports[i], words.at[2 + i]);
	*hold = (struct pin_hold){(uint64_t)clocks, {rst_n, (uint8_t)pins[0], (uint8_t)pins[1]}};
	return 0;
}

static int append(struct pin_script *script, const struct pin_step *step, struct problem *problem)
{
	script->clocks += step->is_check ? 0 : step->hold.clocks;
	if (script->clocks > PIN_SCRIPT_CLOCKS_MAX)
		return problem_set(problem, -EFBIG, "a script may last %" PRIu64 " clocks at most",
				   PIN_SCRIPT_CLOCKS_MAX);
	if (script->count == script->room) {
		size_t room = script->room ? 2 * script->room : 256;
		struct pin_step *steps = reallocarray(script->steps, room, sizeof(*steps));

		if (!steps)
			return problem_set(problem, -ENOMEM, "out of memory");
		script->steps = steps;
		script->room = room;
	}
	script->steps[script->count++] = *step;
	return 0;
}

static int parse_line(struct pin_script *script, char *line, int number, struct problem *problem)
{
	*strchrnul(line, '#') = '\0';
	/* Files that were joined together have a byte order mark at each seam. */
	line = text_trim(text_skip_bom(line));
	if (*line == '\0')
		return 0;

	struct pin_step step = {.line = number, .is_check = *line == '='};
	int error = step.is_check ? parse_check(split(line + 1), &step.check, problem)
				  : parse_hold(split(line), &step.hold, problem);
	return error < 0 ? error : append(script, &step, problem);
}

static int parse_lines(struct pin_script *script, char *text, const char *name,
		       struct problem *problem)
{
	for (int number = 1; text; number++) {
		struct problem cause;
		int error = parse_line(script, strsep(&text, "\n"), number, &cause);

		if (error < 0)
			return problem_set(problem, error, "%.200s:%d: %s", name, number,
					   cause.text);
	}
	if (script->clocks == 0)
		return problem_set(problem, -EINVAL,
				   "%s holds no clocks; a line such as '800 1 04 10' adds some",
				   name);
	return 0;
}

int pin_script_load(const char *path, struct pin_script **result, struct problem *problem)
{
	bool is_stdin = strcmp(path, "-") == 0;
	char *text;
	int error = text_file_read(is_stdin ? NULL : path, PIN_SCRIPT_MIB_MAX, &text, problem);

	if (error < 0)
		return error;

	struct pin_script *script = calloc(1, sizeof(*script));
	error = script ? parse_lines(script, text, is_stdin ? "standard input" : path, problem)
		       : problem_set(problem, -ENOMEM, "out of memory");
	free(text);
	if (error < 0)
		pin_script_destroy(script);
	else
		*result = script;
	return error;
}

void pin_script_destroy(struct pin_script *script)
{
	if (!script)
		return;
	free(script->steps);
	free(script);
}
