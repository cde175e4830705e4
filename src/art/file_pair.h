/* Two text files in a folder, which are read and replaced as one. */
#pragma once

#include <stdio.h>

#include "art/scanner.h"

/* One file of a pair, which is an array of two. `contents` is the same object for both. */
struct pair_file {
	const char *name;
	int (*read)(struct scanner *scanner, void *contents); /* returns 0 or a negative errno */
	void (*write)(FILE *stream, const void *contents);    /* an error stays on the stream */
};

/* Whether the folder has the pair, or at least its first file. */
bool file_pair_exists(const struct pair_file pair[2], const char *folder);

/* Never waits for a writer, nor mixes old and new. Returns 0 or a negative errno. */
int file_pair_read(const struct pair_file pair[2], const char *folder, void *contents,
		   struct problem *problem);

/*
 * Makes the folder as path_make_folder() does, follows no link in it, and touches nothing else
 * there. Returns 0 or a negative errno.
 */
int file_pair_write(const struct pair_file pair[2], const char *folder, const void *contents,
		    struct problem *problem);
