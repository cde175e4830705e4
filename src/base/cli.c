#include "base/cli.h"

#include <assert.h>
#include <errno.h>
#include <float.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

/* What getopt_long() returns, beside letters. */
enum {
	CODE_OPERAND = 1,
	CODE_VERSION = 256,
	CODE_FIRST_ROW,
};

bool cli_has(const struct cli *cli, const char *option)
{
	for (int i = 0; cli->options[i].name; i++)
		if (strcmp(cli->options[i].name, option) == 0)
			return cli->given[i];
	return false;
}

int cli_fail(int status, const struct problem *problem)
{
	fflush(stdout);
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, problem->text);
	return status;
}

int cli_refuse(const struct cli *cli, const char *format, ...)
{
	struct problem problem;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(problem.text, sizeof(problem.text), format, arguments);
	va_end(arguments);
	problem_set(&problem, -EINVAL, "%s; see '%s --help'", problem.text, cli->name);
	return cli_fail(EXIT_USAGE, &problem);
}

/* Appends the rows to getopt_long()'s two lists. */
static void list_options(const struct field *rows, struct option *names, char *letters)
{
	for (int i = 0; rows[i].name; i++) {
		bool has_value = rows[i].parse != field_flag;

		assert(i < CLI_OPTIONS_MAX);
		names[i] = (struct option){rows[i].name + 2, has_value, NULL, CODE_FIRST_ROW + i};
		if (rows[i].letter)
			sprintf(strchr(letters, '\0'), "%c%s", rows[i].letter,
				has_value ? ":" : "");
	}
}

/* An option that joins numbers may drop its dashes, so that `pov 1 2` reads as the command does. */
static const struct field *find_row(const struct cli *cli, int code, bool is_last)
{
	for (const struct field *row = cli->options; row->name; row++)
		if (code == CODE_FIRST_ROW + (row - cli->options) || code == row->letter ||
		    (code == CODE_OPERAND && row->joins_numbers && !is_last &&
		     strcasecmp(optarg, row->name + 2) == 0))
			return row;
	return NULL;
}

static int take_option(const struct field *row, const char *value, char **argv, void *settings)
{
	struct problem joined, problem;
	double number;

	while (row->joins_numbers && argv[optind] &&
	       text_to_real(argv[optind], -DBL_MAX, DBL_MAX, &number)) {
		problem_set(&joined, 0, "%s %s", value, argv[optind++]);
		value = joined.text;
	}
	return field_set(row, value, settings, &problem) < 0 ? cli_fail(EXIT_USAGE, &problem)
							     : CLI_RUN;
}

static int take_word(struct cli *cli, int code, char **argv, void *settings)
{
	const struct field *row = find_row(cli, code, !argv[optind]);

	if (row) {
		cli->given[row - cli->options] = true;
		return take_option(row, code == CODE_OPERAND ? argv[optind++] : optarg, argv,
				   settings);
	}
	switch (code) {
	case CODE_OPERAND:
		cli->operands[cli->operand_count++] = optarg;
		return CLI_RUN;
	case 'h':
		fputs(cli->help, stdout);
		return EXIT_SUCCESS;
	case CODE_VERSION:
		printf("%.*s " BEAMD_VERSION "\n", (int)strcspn(cli->name, " "), cli->name);
		return EXIT_SUCCESS;
	case ':':
		return cli_refuse(cli, "%.100s needs a value", argv[optind - 1]);
	default:
		if (optopt >= CODE_VERSION || optopt == 'h')
			return cli_refuse(cli, "'%.100s' takes no value", argv[optind - 1]);
		return optopt ? cli_refuse(cli, "unknown option '-%c'", optopt)
			      : cli_refuse(cli, "unknown option '%.100s'", argv[optind - 1]);
	}
}

int cli_parse(struct cli *cli, int argc, char **argv, void *settings)
{
	struct option names[CLI_OPTIONS_MAX + 3] = {{"help", no_argument, NULL, 'h'},
						    {"version", no_argument, NULL, CODE_VERSION}};
	/* '+' stops at the first operand, '-' hands each over, and ':' leaves errors to us. */
	char letters[2 * CLI_OPTIONS_MAX + 4] = {cli->has_subcommand ? '+' : '-', ':', 'h'};
	int status = CLI_RUN, code;

	list_options(cli->options, names + 2, letters);
	cli->operands = argv + 1;
	optind = 0; /* glibc's way to start afresh */
	while (status == CLI_RUN && (code = getopt_long(argc, argv, letters, names, NULL)) != -1)
		status = take_word(cli, code, argv, settings);
	if (status != CLI_RUN)
		return status;
	while (optind < argc)
		cli->operands[cli->operand_count++] = argv[optind++];
	cli->operands[cli->operand_count] = NULL;
	optind = 0;
	if (!cli->has_subcommand && cli->operand_count > cli->operands_max)
		return cli_refuse(cli, "%s has no use for '%.100s'", cli->name,
				  cli->operands[cli->operands_max]);
	return CLI_RUN;
}
