/* Splits hex and C files into tokens. The two have the same comments, and are saved alike. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/problem.h"

enum {
	/* 256 frames take 2 MiB, so this leaves room for any way of saving them. */
	SCANNER_MIB_MAX = 16,
	SCANNER_TEXT_MAX = 80,
};

enum token {
	TOKEN_END,
	TOKEN_WORD,    /* letters, digits and underscores */
	TOKEN_STRING,  /* without its quotes and backslashes */
	TOKEN_COMMENT, /* what follows two slashes; block comments are skipped */
	TOKEN_MARK,    /* any other character */
};

struct scanner {
	char path[PATH_MAX];
	struct problem *problem; /* borrowed; every failure fills it */
	char *file;              /* the whole file, and a NUL */
	size_t size;
	int fd; /* open while `file` is set, so that no other file can take its inode */
	const char *next;

	/* The latest token. `length` also counts what did not fit in `text`. */
	enum token token;
	const char *start;
	char text[SCANNER_TEXT_MAX];
	size_t length;
};

/* Reads a plain file into memory. Returns 0 or a negative errno. Close it either way. */
int scanner_open(struct scanner *scanner, const char *path, struct problem *problem);

/* Also accepts a scanner that is all zero, or closed. */
void scanner_close(struct scanner *scanner);

/* Whether its path still leads to the file that was read. */
bool scanner_is_current(const struct scanner *scanner);

/* Reads the next token. Returns 0 or -EINVAL. */
int scanner_next(struct scanner *scanner);

/* Fills the problem with the file, the line of `start` and the message. Returns -EINVAL. */
PRINTF_LIKE(2) int scanner_refuse(struct scanner *scanner, const char *format, ...);
