#pragma once

#include "base/util.h"

/* Why something was refused, in words for the person who asked: one printable line. */
struct problem {
	char text[400];
};

/* Fills `problem` and returns `error`, a negative errno, so that a caller can return it. */
PRINTF_LIKE(3) int problem_set(struct problem *problem, int error, const char *format, ...);
