/* Other programs: asking one a question, and finding those that hold a device. */
#pragma once

#include <stddef.h>

/*
 * Runs argv, with no shell, and keeps the last line that it prints on either stream. Returns its
 * exit status, or a negative errno.
 */
int program_run(const char *const *argv, char *line, size_t size);

struct holders {
	int count;
	char names[200]; /* as "Xorg (pid 612), ..." */
};

/* Those with the device open, but for beamd and the system's managers. Only root sees them all. */
struct holders program_find_holders(const char *device);
