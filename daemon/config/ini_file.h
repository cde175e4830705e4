/* One INI file, through inih. */
#pragma once

#include "base/problem.h"

enum {
	INI_LINE_MAX = 8192, /* holds the longest playlist */
	INI_FILE_MIB_MAX = 1,
};

struct ini_entry {
	const char *section, *key, *value; /* as typed */
	const char *place;                 /* FILE:LINE */
};

/* Returns 0, or a negative errno with `problem`, which need not name the place. */
typedef int ini_entry_handler(void *user, const struct ini_entry *entry, struct problem *problem);

/* Stops at the first mistake. Returns 0, or a negative errno with the place in `problem`. */
int ini_file_read(const char *path, ini_entry_handler *handler, void *user,
		  struct problem *problem);
