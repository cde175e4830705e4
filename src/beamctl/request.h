/* A command as beamctl takes it: the line that the daemon gets, and what to do with its reply. */
#pragma once

#include <limits.h>

#include "base/problem.h"

enum request_kind {
	REQUEST_PLAIN,
	REQUEST_STATUS_PAGE,
	REQUEST_SCREENSHOT,
};

struct request {
	enum request_kind kind;
	const char *line;    /* borrowed from the text, or static */
	char file[PATH_MAX]; /* for a screenshot */
};

/* Takes a stripped line. It checks only what the daemon never sees. Returns 0 or -EINVAL. */
int request_read(struct request *request, const char *text, struct problem *problem);

/* Prints or saves what followed "ok". Returns 0 or a negative errno. */
int request_finish(const struct request *request, const char *reply, struct problem *problem);
