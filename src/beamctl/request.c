#include "beamctl/request.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "control/client.h"
#include "control/command.h"
#include "control/screenshot.h"
#include "control/status_text.h"
#include "video/files/still_file.h"

#define USAGE "usage: screenshot [--upright|--screen] FILE.png|FILE.raw"

/* Returns the socket's command for an option, or NULL if there is no such option. */
static const char *line_with_option(const char *word, size_t length)
{
	static const char *const lines[] = {"screenshot --upright", "screenshot --screen"};

	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		const char *option = strchr(lines[i], '-');

		if (length == strlen(option) && strncasecmp(word, option, length) == 0)
			return lines[i];
	}
	return NULL;
}

/* The name may have spaces. In it, a word that starts with "--" is an option all the same. */
static int read_screenshot(struct request *request, const char *words, struct problem *problem)
{
	char *file = request->file;

	if (snprintf(file, sizeof(request->file), "%s", words) >= (int)sizeof(request->file))
		return problem_set(problem, -EINVAL, "the file's name is too long");
	request->kind = REQUEST_SCREENSHOT;
	request->line = "screenshot";
	for (char *word; (word = file[0] == '-' ? file : strstr(file, " --"));) {
		word += word[0] == ' ';

		size_t length = strcspn(word, " \t");
		const char *rest = word + length + strspn(word + length, " \t");
		const char *line = line_with_option(word, length);
		if (!line)
			return problem_set(problem, -EINVAL, "unknown option '%.*s'; " USAGE,
					   (int)length, word);
		if (strchr(request->line, '-') && request->line != line)
			return problem_set(problem, -EINVAL,
					   "give --upright or --screen, not both");
		request->line = line;
		memmove(word, rest, strlen(rest) + 1);
	}
	if (!*text_trim(file))
		return problem_set(problem, -EINVAL, USAGE);
	return still_file_check_name(file, problem);
}

int request_read(struct request *request, const char *text, struct problem *problem)
{
	const char *arguments;
	int kind = command_kind_of(text, &arguments);

	request->kind = REQUEST_PLAIN;
	request->line = text;
	if (kind == COMMAND_SCREENSHOT)
		return read_screenshot(request, arguments, problem);
	if (kind == COMMAND_STATUS && !arguments[0]) {
		request->kind = REQUEST_STATUS_PAGE;
		request->line = "status --json";
	}
	return 0;
}

static int save_screenshot(const char *file, const char *reply, struct problem *problem)
{
	struct screenshot shot;
	int error = screenshot_decode(reply, &shot, problem);

	if (error < 0)
		return error;

	struct surface surface = {shot.colours, (size_t)shot.width, shot.width, shot.height,
				  PIXEL_COLOUR};
	error = still_file_write(file, &surface, shot.order, problem);
	free(shot.colours);
	return error;
}

static int print_status(const char *reply, struct problem *problem)
{
	json_t *status;
	int error = client_parse_status(reply, &status, problem);

	if (error < 0)
		return error;
	status_print_page(stdout, status);
	json_decref(status);
	return 0;
}

int request_finish(const struct request *request, const char *reply, struct problem *problem)
{
	if (request->kind == REQUEST_SCREENSHOT)
		return save_screenshot(request->file, reply, problem);
	if (request->kind == REQUEST_STATUS_PAGE)
		return print_status(reply, problem);
	if (reply[0])
		puts(reply);
	return 0;
}
