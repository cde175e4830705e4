/* The command line and the exit status of every program and tool. */
#pragma once

#include <stdlib.h>

#include "base/field.h"

enum {
	EXIT_USAGE = 2, /* beside EXIT_SUCCESS and EXIT_FAILURE */
	CLI_RUN = -1,
	CLI_OPTIONS_MAX = 64,
};

struct cli {
	const char *name; /* as typed, such as "beamctl import" */
	const char *help;
	const struct field *options; /* named with their dashes; a row without a name ends them */
	int operands_max;
	bool has_subcommand; /* the first operand ends the options */

	/* What cli_parse() found. */
	char **operands; /* within argv, and ending in NULL */
	int operand_count;
	bool given[CLI_OPTIONS_MAX]; /* for each row of `options` */
};

/*
 * Stores each option in `settings`, and reorders argv. Returns CLI_RUN; or the exit status, once it
 * has answered --help or --version or said what is wrong.
 */
int cli_parse(struct cli *cli, int argc, char **argv, void *settings);

/* Whether cli_parse() found the option of this name. */
bool cli_has(const struct cli *cli, const char *option);

/* Prints the problem after any output that waits, and returns `status`. */
int cli_fail(int status, const struct problem *problem);

/* Prints the mistake and where to find help, and returns EXIT_USAGE. */
PRINTF_LIKE(2) int cli_refuse(const struct cli *cli, const char *format, ...);
