#include "config/ini_file.h"

#include <errno.h>
#include <fcntl.h>
#include <ini.h>
#include <string.h>
#include <unistd.h>

#include "base/line_reader.h"
#include "control/command.h"

struct reading {
	int fd;
	struct line_reader lines;
	size_t bytes;
	int line_number, error;
	const char *path;
	char place[256];
	ini_entry_handler *handler;
	void *user;
	struct problem *problem;
};

static int next_line(struct reading *reading, char **line)
{
	int found;

	while ((found = line_reader_next(&reading->lines, line, reading->problem)) == 0 &&
	       !reading->lines.ended) {
		ssize_t count = line_reader_fill(&reading->lines, reading->fd);

		if (count < 0)
			return problem_set(reading->problem, (int)count, "%s",
					   strerror((int)-count));
		reading->bytes += (size_t)count;
		if (reading->bytes > INI_FILE_MAX)
			return problem_set(reading->problem, -EFBIG,
					   "the file is larger than the limit, %d bytes",
					   INI_FILE_MAX);
	}
	return found;
}

/* Text that was copied from a web page has them, and nobody can see them. */
static void replace_no_break_spaces(char *line)
{
	while ((line = strstr(line, "\xc2\xa0")))
		line[0] = line[1] = ' ';
}

/* inih's own reader would cut a long line in two, and a line short at a zero byte. */
static char *give_line(char *room, int size, void *user)
{
	struct reading *reading = user;
	char *line = NULL;

	snprintf(reading->place, sizeof(reading->place), "%.240s:%d", reading->path,
		 ++reading->line_number);

	int found = next_line(reading, &line);
	if (found <= 0) {
		reading->error = found;
		return NULL;
	}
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
	char buffer[INI_LINE_MAX + 1];
	struct reading reading = {
		.fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY),
		.lines = {.data = buffer, .size = sizeof(buffer)},
		.path = path,
		.handler = handler,
		.user = user,
		.problem = problem,
	};

	if (reading.fd < 0)
		return problem_set(problem, -errno, "cannot read %s: %s", path, strerror(errno));

	int error = parse(&reading);
	close(reading.fd);
	return error < 0 ? problem_set(problem, error, "%s: %s", reading.place, problem->text) : 0;
}
