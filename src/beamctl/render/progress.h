/* A long piece of work: it says how far it is, and can be interrupted without leaving a draft. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/problem.h"

struct progress {
	const char *unit;
	uint64_t total;
	uint64_t due_ns;
	bool on_terminal, shown;
};

/* `unit` is a plural. Until progress_end(), the signals that end a program wait for it. */
void progress_start(struct progress *progress, uint64_t total, const char *unit);

/* Silent for the first second. Returns 0, or -EINTR if the work must stop. */
int progress_update(struct progress *progress, uint64_t done, struct problem *problem);

/* Takes the figures off a terminal's last line, for other output to go there. */
void progress_make_room(struct progress *progress);

/* Call it once the draft is gone. It does not return if a signal came. */
void progress_end(struct progress *progress, bool finished);
