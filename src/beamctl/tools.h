/* The subcommands that are more than one line to the daemon. Each returns the exit status. */
#pragma once

#include "base/problem.h"

enum {
	EXIT_DONE = 0,
	EXIT_FAILED = 1,
	EXIT_USAGE = 2,
};

/* argv[0] is the subcommand's name, and getopt is fresh. Each answers --help itself. */
int render_main(int argc, char **argv);
int replay_main(int argc, char **argv);
int import_main(int argc, char **argv);
int bench_main(int argc, char **argv);

/* `socket` is the --socket option, or NULL. */
int board_main(int argc, char **argv, const char *socket);
int doctor_main(int argc, char **argv, const char *socket);

/* argv is one command for the daemon. */
int remote_main(int argc, char **argv, const char *socket);

/* `beamctl -`: the commands on standard input. */
int script_main(int argc, char **argv, const char *socket);

/* Prints the problem as beamctl's, after any output that waits, and returns `status`. */
int tool_fail(int status, const struct problem *problem);
