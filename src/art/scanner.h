/* Splits hex and C files into tokens. They share their comments, and how people save them. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/problem.h"

enum {
	/* 256 frames take 2 MiB, so this leaves room for any way of saving them. */
	SCANNER_MIB_MAX = 16,
};

enum token {
	TOKEN_END,
	TOKEN_WORD,    /* letters, digits and underscores */
	TOKEN_STRING,  /* without its quotes and backslashes */
	TOKEN_COMMENT, /* what follows two slashes; block comments are skipped */
	TOKEN_MARK,    /* any other character */
};

/* Starts as {.stream, .name, .problem}, all borrowed. */
struct scanner {
	FILE *stream;
	const char *name;
	struct problem *problem;

	/* The latest token. `length` counts what did not fit in `text` too. */
	enum token token;
	char text[80];
	size_t length;
	int line;

	int ahead, lines_ended;
	size_t bytes_read;
};

static inline uint8_t hex_digit_value(int digit)
{
	return (uint8_t)((digit & 0x0f) + 9 * (digit >> 6));
}

/* Reads the next token. Returns 0 or a negative errno. */
int scanner_next(struct scanner *scanner);

/*
 * Reads on for as long as each line is one hex digit, and stores up to `room` of their values.
 * Returns how many. A frames file has a million such lines, and the daemon's loop waits for them.
 */
size_t scanner_take_digit_lines(struct scanner *scanner, uint8_t *values, size_t room);

/*
 * Turns the latest token and the rest of its line, and any joined
 * by a backslash, into a comment.
 */
void scanner_skip_line(struct scanner *scanner);

/* Fills the problem with the file, the latest token's line and the message. Returns -EINVAL. */
PRINTF_LIKE(2) int scanner_refuse(struct scanner *scanner, const char *format, ...);
