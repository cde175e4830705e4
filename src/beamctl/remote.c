/* One command from the command line. It is checked first, so wrong usage needs no daemon. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "beamctl/request.h"
#include "beamctl/tools.h"
#include "control/client.h"
#include "control/command.h"

static int join_words(int argc, char **argv, char *text, size_t size, struct problem *problem)
{
	size_t length = 0;

	for (int i = 0; i < argc; i++) {
		length += (size_t)snprintf(text + length, size - length, i ? " %s" : "%s", argv[i]);
		if (length >= size)
			return problem_set(problem, -EINVAL, "a command may have %zu bytes",
					   size - 1);
	}
	if (strchr(text, '\n'))
		return problem_set(problem, -EINVAL,
				   "a command is one line; give several to 'beamctl -'");
	return 0;
}

static int check(const char *line, const char *tool_names, struct parsed_command *parsed,
		 struct problem *problem)
{
	char copy[COMMAND_LINE_MAX + 1];
	const char *arguments;

	snprintf(copy, sizeof(copy), "%s", line);

	int found = command_parse(copy, parsed, problem);
	if (found == 0)
		return problem_set(problem, -EINVAL, "no command; see beamctl --help");
	if (found < 0 && strstr(line, " --socket"))
		return problem_set(problem, -EINVAL, "--socket PATH goes before the command");
	if (found < 0 && command_kind_of(line, &arguments) < 0)
		return problem_set(problem, -EINVAL, "%s%s", problem->text, tool_names);
	return found;
}

/* The first line came as the reply. */
static int print_stream(struct client *client, uint32_t count, struct problem *problem)
{
	for (uint64_t seen = 1; fflush(stdout) == 0 && seen != count; seen++) {
		const char *reply;
		int error = client_receive(client, &reply, problem);

		if (error < 0)
			return error;
		puts(reply);
	}
	return 0;
}

static int run(struct client *client, const struct request *request, const struct command *command,
	       struct problem *problem)
{
	const char *reply;

	if (command_may_wait_for_ever(command))
		client_set_timeout(client, 0);

	int error = client_ask(client, request->line, &reply, problem);

	if (error == 0)
		error = request_finish(request, reply, problem);
	if (error == 0 && command->kind == COMMAND_STREAM)
		error = print_stream(client, command->stream.count, problem);
	return error;
}

int remote_main(int argc, char **argv, const char *tool_names)
{
	char text[COMMAND_LINE_MAX + 1] = "";
	struct parsed_command parsed;
	struct request request;
	struct problem problem;
	struct client *client;

	if (join_words(argc, argv, text, sizeof(text), &problem) < 0 ||
	    request_read(&request, text_trim(text), &problem) < 0 ||
	    check(request.line, tool_names, &parsed, &problem) < 0)
		return cli_fail(EXIT_USAGE, &problem);
	if (client_open(NULL, &client, &problem) < 0)
		return cli_fail(EXIT_FAILURE, &problem);

	int error = run(client, &request, &parsed.command, &problem);
	client_close(client);
	return error < 0 ? cli_fail(EXIT_FAILURE, &problem) : EXIT_SUCCESS;
}
