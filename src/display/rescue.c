#include "display/rescue.h"

#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/util.h"

/* The daemon ends in good order on SIGINT, SIGTERM and SIGHUP. */
static const int fatal_signals[] = {SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,  SIGSEGV,
				    SIGUSR1, SIGUSR2, SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ, SIGSYS};

static void (*volatile rescuer)(void);
static struct sigaction former[COUNT_OF(fatal_signals)];

static void rescue(void)
{
	void (*restore)(void) = rescuer;

	rescue_disarm();
	if (restore)
		restore();
}

static void on_fatal_signal(int number)
{
	rescue();
	raise(number);
}

/*
 * A signal that is ignored, or that another part of the program handles, is not fatal. A fault is,
 * even with a sanitizer's handler, which gets it next.
 */
static void catch_if_fatal(int number, struct sigaction *before)
{
	struct sigaction action = {.sa_handler = on_fatal_signal};

	sigaction(number, NULL, before);
	if (before->sa_handler == SIG_DFL || number == SIGSEGV || number == SIGBUS ||
	    number == SIGFPE)
		sigaction(number, &action, NULL);
}

void rescue_arm(void (*restore)(void))
{
	static bool runs_at_exit;

	rescue_disarm();
	if (!runs_at_exit)
		runs_at_exit = atexit(rescue) == 0;
	rescuer = restore;
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		catch_if_fatal(fatal_signals[i], &former[i]);
}

void rescue_disarm(void)
{
	struct sigaction current;

	rescuer = NULL;
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		if (sigaction(fatal_signals[i], NULL, &current) == 0 &&
		    current.sa_handler == on_fatal_signal)
			sigaction(fatal_signals[i], &former[i], NULL);
}
