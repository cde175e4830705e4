/* A text file or pipe, plain or packed by gzip or xz, in blocks of whole lines. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/problem.h"

enum {
	TEXT_LINE_MAX = 1 << 20,
	TEXT_PADDING = 16, /* bytes after a block that may be read, though they mean nothing */
};

struct text_input;

/* The caller may write to it. It ends in LF, and lasts until the next one. */
struct text_block {
	char *at, *end;
	bool unfinished; /* it is the file's last line, which had no LF */
};

/* "-" is standard input. Even on failure, close it. Returns 0 or a negative errno. */
int text_input_open(const char *path, struct text_input **result, struct problem *problem);
void text_input_close(struct text_input *input);

/* The first bytes, with a NUL after them. Call it before the first block. */
const char *text_input_head(const struct text_input *input, size_t *size);

/* Returns 1, 0 at the end, or a negative errno. If packed data stop early, `cut_short` says so. */
int text_input_next(struct text_input *input, struct text_block *block, struct problem *cut_short,
		    struct problem *problem);
