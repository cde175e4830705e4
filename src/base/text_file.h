/* A whole text file, however an editor saved it. Streams have base/line_reader.h. */
#pragma once

#include <stddef.h>

#include "base/problem.h"

/*
 * Reads `path`, or standard input for NULL, as UTF-8 or as UTF-16 with a byte order mark. Gives
 * UTF-8 with no such mark and with LF for CRLF and CR, ready for strsep(&text, "\n"); free it.
 * Returns 0, or a negative errno with the file's name in `problem`.
 */
int text_file_read(const char *path, int mib_max, char **text, struct problem *problem);

/* For sysfs and the like: one read, with no terminator added. Returns its size, or 0 on failure. */
size_t small_file_read(const char *path, void *buffer, size_t size);
