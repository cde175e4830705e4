#include "beamctl/render/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

#define QUIET_NS NS_PER_S
#define TERMINAL_GAP_NS (200 * NS_PER_MS)
#define LOG_GAP_NS (2 * NS_PER_S)

static volatile sig_atomic_t caught;

static void note_signal(int number)
{
	caught = number;
}

/* Without SA_RESTART, so that a write to a full pipe ends too. An ignored signal stays so. */
static void handle_signals(void (*handler)(int))
{
	static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
	struct sigaction wanted = {.sa_handler = handler}, old;

	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			sigaction(numbers[i], &wanted, NULL);
}

void progress_start(struct progress *progress, uint64_t total, const char *unit)
{
	*progress = (struct progress){.unit = unit,
				      .total = total,
				      .due_ns = clock_now_ns() + QUIET_NS,
				      .on_terminal = isatty(STDERR_FILENO)};
	handle_signals(note_signal);
}

static void show(struct progress *progress, uint64_t done)
{
	fprintf(stderr, "%s%" PRIu64 " of %" PRIu64 " %s (%d%%)%s",
		progress->on_terminal ? "\r" : "", done, progress->total, progress->unit,
		(int)(100 * done / progress->total), progress->on_terminal ? "" : "\n");
	progress->shown = true;
}

int progress_update(struct progress *progress, uint64_t done, struct problem *problem)
{
	uint64_t now = clock_now_ns();

	if (caught)
		return problem_set(problem, -EINTR, "interrupted");
	if (now >= progress->due_ns) {
		show(progress, done);
		progress->due_ns = now + (progress->on_terminal ? TERMINAL_GAP_NS : LOG_GAP_NS);
	}
	return 0;
}

void progress_make_room(struct progress *progress)
{
	if (progress->shown && progress->on_terminal) {
		fputs("\r\033[K", stderr);
		progress->shown = false;
	}
}

void progress_end(struct progress *progress, bool finished)
{
	if (progress->shown && finished)
		show(progress, progress->total);
	if (progress->shown && progress->on_terminal)
		fputc('\n', stderr);
	handle_signals(SIG_DFL);
	if (caught) {
		fflush(stdout);
		raise(caught);
	}
}
