/*
 * Finds where to write, for commands that are run with sudo in folders that others may write in.
 * A link is followed only if nobody else can have planted it: it belongs to root or to the person
 * who gave the command, and does not lie in a shared folder. A shared folder is one with the setgid
 * bit that its group may write in, like the service's folder of animations.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "base/problem.h"

/* A name in an open folder, so that nobody can change the way there afterwards. */
struct path_entry {
	int folder; /* the caller closes it */
	char name[NAME_MAX + 1];
	bool is_magic_link; /* in /proc, where /dev/stdout leads; only the kernel can follow it */
};

/* The last name need not exist. Returns 0 or a negative errno. */
int path_find(const char *path, struct path_entry *entry, struct problem *problem);

/*
 * Opens a folder, whose last name must not be a link. Any folder that it has to make can be read
 * by all, whatever the umask, and is shared if its parent is. Returns an fd or a negative errno.
 */
int path_make_folder(const char *path, struct problem *problem);

/* The mode for a file in an open folder: all may read it, and those who share the folder write. */
mode_t path_public_mode(int folder);
