#include "config/ini_file.h"

#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "base/text_file.h"
#include "control/command.h"

struct reading {
	char *rest;
	int line_number, error;
	const char *path;
	char place[256];
	ini_entry_handler *handler;
	void *user;
	struct problem *problem;
};

/* Text that was copied from a web page has them, and nobody can see them. */
static void replace_no_break_spaces(char *line)
{
	while ((line = strstr(line, "\xc2\xa0")))
		line[0] = line[1] = ' ';
}

/* inih's own reader would cut a long line in two. */
static char *give_line(char *room, int size, void *user)
{
	struct reading *reading = user;
	char *line = strsep(&reading->rest, "\n");

	snprintf(reading->place, sizeof(reading->place), "%.240s:%d", reading->path,
		 ++reading->line_number);
	if (line && strlen(line) > INI_LINE_MAX)
		reading->error =
			problem_set(reading->problem, -EMSGSIZE,
				    "the line is longer than the limit, %d bytes", INI_LINE_MAX);
	if (!line || reading->error < 0)
		return NULL;
	replace_no_break_spaces(line);
	snprintf(room, (size_t)size, "%s\n", line);
	return room;
}

/* A value may be a command, and only their parser can tell `sky #ff0000` from a comment. */
static char *without_quotes_or_comment(char *value)
{
	char *closing = value[0] == '"' || value[0] == '\'' ? strchr(value + 1, value[0]) : NULL;
	const char *after = closing ? closing + 1 + strspn(closing + 1, " \t") : NULL;

	if (!after || (*after != '\0' && *after != '#'))
		return command_strip(value);
	*closing = '\0';
	return value + 1;
}

static int take_entry(void *user, const char *section, const char *key, const char *value)
{
	struct reading *reading = user;
	char text[INI_LINE_MAX + 1];

	snprintf(text, sizeof(text), "%s", value);

	struct ini_entry entry = {section, key, without_quotes_or_comment(text), reading->place};
	reading->error = reading->handler(reading->user, &entry, reading->problem);
	return reading->error == 0;
}

static int parse(struct reading *reading)
{
	/* Debian's inih takes its options at run time. */
	ini_max_line = INI_LINE_MAX + 3;
	ini_allow_multiline = false; /* or an indented key would continue the one before it */
	ini_stop_on_first_error = true;

	if (ini_parse_stream(give_line, reading, take_entry, reading) != 0 && reading->error == 0)
		return problem_set(reading->problem, -EINVAL,
				   "expected [section], key = value, or a comment after #");
	return reading->error;
}

int ini_file_read(const char *path, ini_entry_handler *handler, void *user, struct problem *problem)
{
	struct reading reading = {
		.path = path, .handler = handler, .user = user, .problem = problem};
	char *text;
	int error = text_file_read(path, INI_FILE_MIB_MAX, &text, problem);

	if (error < 0)
		return error;
	reading.rest = text;
	error = parse(&reading);
	free(text);
	return error < 0 ? problem_set(problem, error, "%s: %s", reading.place, problem->text) : 0;
}
