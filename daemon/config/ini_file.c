#include "config/ini_file.h"

#include <ini.h>
#include <string.h>

#include "base/text.h"
#include "control/command.h"

#define NOT_A_SETTING "expected [section], key = value, or a comment after #"

struct reading {
	char *rest;
	int line_number, error;
	const char *path;
	char place[256], section[64];
	ini_entry_handler *handler;
	void *user;
};

static void refuse_line(struct reading *reading, const char *line, const char *mistake)
{
	char word[64];

	snprintf(word, sizeof(word), "%.*s", (int)strcspn(line, " \t=:"), line);
	reading->error =
		reading->handler(reading->user, &(struct ini_entry){reading->section, word, "",
								    reading->place, mistake});
}

static bool is_blank_or_comment(const char *text)
{
	return strchr("#;", text[strspn(text, " \t")]);
}

/*
 * inih ignores whatever follows a heading, and after a broken one it would put the next keys in the
 * section before. So headings never reach it.
 */
static void take_heading(struct reading *reading, char *name)
{
	char *end = strchrnul(name, ']');

	snprintf(reading->section, sizeof(reading->section), "%.*s", (int)(end - name), name);
	if (!*end)
		refuse_line(reading, "", NOT_A_SETTING);
	else if (!is_blank_or_comment(end + 1))
		refuse_line(reading, text_trim(end + 1),
			    "a [section] needs a line of its own; move the rest to the next line");
}

/* inih's own reader would cut a long line in two. */
static char *give_line(char *room, int size, void *user)
{
	struct reading *reading = user;
	char *line = strsep(&reading->rest, "\n");

	if (!line || reading->error < 0)
		return NULL;

	bool is_too_long = strlen(line) > INI_LINE_MAX;
	snprintf(reading->place, sizeof(reading->place), "%.240s:%d", reading->path,
		 ++reading->line_number);
	text_replace_no_break_spaces(line);
	/* Files that were joined together have a byte order mark at each seam. */
	line = text_trim(text_skip_bom(line));
	room[0] = '\0';
	if (is_too_long)
		refuse_line(reading, line, "the line is longer than the limit, 8192 bytes");
	else if (line[0] == '[')
		take_heading(reading, line + 1);
	else
		snprintf(room, (size_t)size, "%s", line);
	return room;
}

/* A value may be a command, and only their parser can tell `sky #ff0000` from a comment. */
static char *without_quotes_or_comment(char *value)
{
	char *closing = value[0] == '"' || value[0] == '\'' ? strchr(value + 1, value[0]) : NULL;

	if (closing && is_blank_or_comment(closing + 1)) {
		*closing = '\0';
		return value + 1;
	}

	/* A value that is only #rrggbb is a colour. */
	bool is_colour = value[0] == '#' && strspn(value + 1, "0123456789abcdefABCDEF") == 6 &&
			 is_blank_or_comment(value + 7);
	if (is_colour) {
		value[7] = '\0';
		return value;
	}
	for (char *at = value; *at; at++)
		if (*at == ';' && (at == value || at[-1] == ' ' || at[-1] == '\t'))
			*at = '\0';
	return command_strip(value);
}

static int take_entry(void *user, const char *no_section, const char *key, const char *value)
{
	struct reading *reading = user;
	char text[INI_LINE_MAX + 1];

	snprintf(text, sizeof(text), "%s", value ? value : "");

	struct ini_entry entry = {reading->section, key, without_quotes_or_comment(text),
				  .place = reading->place};
	if (value)
		reading->error = reading->handler(reading->user, &entry);
	else
		refuse_line(reading, key, NOT_A_SETTING);
	return true;
}

int ini_text_parse(char *text, const char *path, ini_entry_handler *handler, void *user)
{
	struct reading reading = {.rest = text, .path = path, .handler = handler, .user = user};

	/* Debian's inih takes its options at run time. */
	ini_max_line = INI_LINE_MAX + 3;
	ini_allow_multiline = false;       /* or an indented key would continue the one before it */
	ini_allow_inline_comments = false; /* it would find them between quotes too */
	ini_allow_no_value = true;         /* so that take_entry() hears of such lines */
	ini_parse_stream(give_line, &reading, take_entry, &reading);
	return reading.error;
}
