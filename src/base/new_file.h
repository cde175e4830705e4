/* A file that appears whole or not at all, and leaves the old one alone until then. */
#pragma once

#include <stdio.h>

#include "base/path.h"

/* What follows the file's name in that of its temporary, as a pattern for fnmatch(). */
#define NEW_FILE_TEMPORARY ".part-??????"

struct new_file {
	FILE *stream;
	char path[PATH_MAX]; /* for messages */
	struct path_entry entry;
	char temporary[NAME_MAX + 1]; /* empty when writing straight to a pipe or device */
};

/*
 * Keeps an old file's mode, and writes through the links that base/path.h trusts. On success, end
 * with new_file_commit() or new_file_discard(). All return 0 or a negative errno.
 */
int new_file_open(struct new_file *file, const char *path, struct problem *problem);

/* Replaces whatever has that name in an open folder, even a link, by a file that all may read. */
int new_file_open_public(struct new_file *file, int folder, const char *folder_path,
			 const char *name, struct problem *problem);

/* Reports any earlier write error on the stream too. */
int new_file_commit(struct new_file *file, struct problem *problem);
void new_file_discard(struct new_file *file);
