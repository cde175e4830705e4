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
	KNOWN_LINE_BITS = 8,
};

/* What a line holds. */
struct hold {
	uint64_t clocks;
	struct raybox_inputs inputs;
};

/* A long script says the same few lines over and over, and looking one up beats reading it. */
struct known_line {
	struct line_key {
		uint64_t start, end;
		size_t length;
	} key;
	struct hold hold;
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

static int parse_hold(struct words words, struct hold *hold, struct problem *problem)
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
	*hold = (struct hold){(uint64_t)clocks, {rst_n, (uint8_t)pins[0], (uint8_t)pins[1]}};
	return 0;
}

/* Returns `list` with room for one more than `count`, or NULL. */
static void *grown(void *list, size_t count, size_t *room, size_t size)
{
	if (count < *room)
		return list;
	*room = *room ? 2 * *room : 256;
	return reallocarray(list, *room, size);
}

static inline int add_hold(struct pin_script *script, struct hold hold, struct problem *problem)
{
	script->clocks += hold.clocks;
	if (script->clocks > PIN_SCRIPT_CLOCKS_MAX)
		return problem_set(problem, -EFBIG, "a script may last %" PRIu64 " clocks at most",
				   PIN_SCRIPT_CLOCKS_MAX);
	while (hold.clocks > 0) {
		uint32_t clocks = (uint32_t)u64_min(hold.clocks, UINT32_MAX);
		struct raybox_hold *holds = grown(script->holds, script->hold_count,
						  &script->hold_room, sizeof(*holds));

		if (!holds)
			return problem_set(problem, -ENOMEM, "out of memory");
		script->holds = holds;
		holds[script->hold_count++] = (struct raybox_hold){clocks, hold.inputs};
		hold.clocks -= clocks;
	}
	return 0;
}

static int add_check(struct pin_script *script, struct words words, int line,
		     struct problem *problem)
{
	struct pin_check *checks =
		grown(script->checks, script->check_count, &script->check_room, sizeof(*checks));

	if (!checks)
		return problem_set(problem, -ENOMEM, "out of memory");
	script->checks = checks;
	checks[script->check_count] = (struct pin_check){line, .holds_before = script->hold_count};
	return parse_check(words, &checks[script->check_count++], problem);
}

/* Adds a check itself, and leaves a hold to the caller. */
static int parse_line(struct pin_script *script, char *line, int number, struct hold *hold,
		      struct problem *problem)
{
	*hold = (struct hold){0};
	*strchrnul(line, '#') = '\0';
	/* Files that were joined together have a byte order mark at each seam. */
	line = text_trim(text_skip_bom(line));
	if (*line == '=')
		return add_check(script, split(line + 1), number, problem);
	return *line ? parse_hold(split(line), hold, problem) : 0;
}

/* Two pieces that cover the line between them. They stay 0 for one that is too long or short. */
static struct line_key line_key(const char *line, size_t length)
{
	struct line_key key = {.length = length};

	if (length >= 8 && length <= 16) {
		memcpy(&key.start, line, 8);
		memcpy(&key.end, line + length - 8, 8);
	} else if (length >= 4 && length < 8) {
		memcpy(&key.start, line, 4);
		memcpy(&key.end, line + length - 4, 4);
	}
	return key;
}

/* A line that holds no clocks may be a check, and so is read every time. */
static int read_line(struct pin_script *script, struct known_line *known, char *line, size_t length,
		     int number, struct problem *problem)
{
	struct line_key key = line_key(line, length);

	known += (key.start + 3 * key.end) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KNOWN_LINE_BITS);
	if (!key.start || key.start != known->key.start || key.end != known->key.end ||
	    length != known->key.length || known->hold.clocks == 0) {
		line[length] = '\0';
		known->key = key;

		int error = parse_line(script, line, number, &known->hold, problem);
		if (error < 0)
			return error;
	}
	return add_hold(script, known->hold, problem);
}

static int parse_lines(struct pin_script *script, char *text, const char *name,
		       struct problem *problem)
{
	struct known_line known[1 << KNOWN_LINE_BITS] = {0};
	const char *stop = text + strlen(text);
	struct problem cause;

	for (int number = 1; text < stop; number++) {
		char *line = text, *end = strchrnul(text, '\n');

		text = end + 1;

		int error = read_line(script, known, line, (size_t)(end - line), number, &cause);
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
	free(script->holds);
	free(script->checks);
	free(script);
}
