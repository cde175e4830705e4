/* The terminal on standard output. There is one a process, as signal handlers must find it. */
#pragma once

#include <stdbool.h>

#include "base/problem.h"

/* Whether someone at a capable terminal started us in the foreground. */
bool tty_is_interactive(void);

struct tty {
	int fd;        /* our own, so that it can be non-blocking without upsetting the shell */
	int signal_fd; /* an eventfd: resized, or continued after a stop */
};

/* Returns 0 or a negative errno. Call tty_close() either way. */
int tty_open(struct tty *tty, struct problem *problem);
void tty_close(void);

/*
 * Switches to the alternate screen, with keys unechoed, unless we are in the background. It is
 * restored on Ctrl-Z, tty_close() and any death but by SIGKILL. Returns tty_is_taken().
 */
bool tty_take(void);
bool tty_is_taken(void);
