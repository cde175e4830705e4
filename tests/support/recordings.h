/* The recordings of the real designs, for unit tests. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "unit.h"

/* Opens a table in tests/vectors, past its heading. */
static inline FILE *recording_open(const char *name)
{
	char path[4096], heading[256];
	const char *folder = getenv("BEAMD_VECTORS");

	snprintf(path, sizeof(path), "%s/%s", folder ? folder : "tests/vectors", name);

	FILE *file = fopen(path, "re");
	assert_non_null(file);
	assert_non_null(fgets(heading, sizeof(heading), file));
	return file;
}

/* Reads the next field as a number. */
static inline unsigned long recording_number(char **at, int base)
{
	char *start = *at;
	unsigned long number = strtoul(start, at, base);

	assert_ptr_not_equal(start, *at);
	return number;
}
