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
	const char *mistake; /* why the line is no setting, or NULL; `key` is then its first word */
};

/* Returns 0, or a negative errno, which ends the reading. */
typedef int ini_entry_handler(void *user, const struct ini_entry *entry);

/* Cuts up `text`, which is from text_file_read(). Returns 0 or the handler's error. */
int ini_text_parse(char *text, const char *path, ini_entry_handler *handler, void *user);
