/* Cuts a stream of bytes into lines, in a buffer of fixed size. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "base/problem.h"

/* Starts as {.data, .size}, a borrowed buffer. A line may have size - 1 bytes before its LF. */
struct line_reader {
	char *data;
	size_t size;
	size_t start, end;
	bool skipping; /* the rest of a line that was too long */
	bool ended;
};

/*
 * Reads once. Call it only when line_reader_next() has returned 0. Returns the number of bytes, or
 * 0 or a negative errno; the stream has then `ended`, unless that is -EAGAIN or -EINTR.
 */
ssize_t line_reader_fill(struct line_reader *reader, int fd);

/*
 * Returns 1 and lends the next line, without its LF, until the next call; or 0 if no whole line
 * waits. A line that is too long gives -EMSGSIZE once, and one that is not text gives -EILSEQ.
 */
int line_reader_next(struct line_reader *reader, char **line, struct problem *problem);
