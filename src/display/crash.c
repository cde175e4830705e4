#include "display/crash.h"

#include <signal.h>
#include <stdlib.h>

#include "base/util.h"

/* The daemon ends in good order on SIGINT, SIGTERM and SIGHUP. */
static const int fatal_signals[] = {SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,  SIGSEGV,
				    SIGUSR1, SIGUSR2, SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ, SIGSYS};

static void (*volatile handler)(void);
static struct sigaction former[NSIG];

static void on_fatal_signal(int number)
{
	sigaction(number, &former[number], NULL);
	handler();
	raise(number);
}

/*
 * A signal that is ignored, or that another part of the program handles, is not fatal. A fault is,
 * even with a sanitizer's handler, which gets it next.
 */
static void catch_if_fatal(int number)
{
	sigaction(number, NULL, &former[number]);
	if (former[number].sa_handler == SIG_DFL || number == SIGSEGV || number == SIGBUS ||
	    number == SIGFPE)
		sigaction(number, &(struct sigaction){.sa_handler = on_fatal_signal}, NULL);
}

void crash_set_handler(void (*restore)(void))
{
	void (*before)(void) = handler;

	handler = restore;
	if (restore != before)
		atexit(restore);
	for (size_t i = 0; !before && i < COUNT_OF(fatal_signals); i++)
		catch_if_fatal(fatal_signals[i]);
}
