/*
 * The subcommands. argv[0] is the subcommand's name, and each returns the exit status. A --socket
 * option reaches them as BEAMD_SOCKET.
 */
#pragma once

#include "base/cli.h"

int render_main(int argc, char **argv);
int replay_main(int argc, char **argv);
int import_main(int argc, char **argv);
int capture_main(int argc, char **argv);
int board_main(int argc, char **argv);
int doctor_main(int argc, char **argv);
int bench_main(int argc, char **argv);

/* argv is one command for the daemon. `tool_names` extends the list of commands in an error. */
int remote_main(int argc, char **argv, const char *tool_names);

/* `beamctl -`: the commands on standard input. */
int script_main(int argc, char **argv);
