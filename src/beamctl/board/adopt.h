/*
 * The steps of `beamctl board adopt`. Each prints what it did,
 * and returns 0 or a negative errno.
 */
#pragma once

#include "base/problem.h"

/* Sets chip.board in a drop-in beside `config_file`, or for NULL beside the system's. */
int adopt_write_drop_in(const char *config_file, const char *serial, struct problem *problem);

/* Has the daemon reload, and waits for its verdict on the board. No daemon is no error. */
int adopt_tell_daemon(const char *socket, const char *serial, struct problem *problem);
