/* A file that appears whole or not at all, and leaves the old one alone until then. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/problem.h"

struct new_file {
	FILE *stream;
	char path[PATH_MAX];
	char draft_path[PATH_MAX + 16]; /* empty when writing straight to a pipe or device */
};

/* On success, end with exactly one of the two calls below. All return 0 or a negative errno. */
int new_file_open(struct new_file *file, const char *path, struct problem *problem);

/* Reports any earlier write error on the stream too. */
int new_file_commit(struct new_file *file, struct problem *problem);
void new_file_discard(struct new_file *file);
