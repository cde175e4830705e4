/* The subcommands that are more than one line to the daemon. Each returns the exit status. */
#pragma once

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
int board_main(int argc, char **argv);

/* `socket` is the --socket option, or NULL. */
int doctor_main(int argc, char **argv, const char *socket);
