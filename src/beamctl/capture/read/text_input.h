/* A text file or pipe, plain or packed by gzip or xz, in blocks of whole lines. */
#pragma once

#include <lzma.h>
#include <stdbool.h>
#include <zlib.h>

#include "base/problem.h"

enum {
	TEXT_LINE_MAX = 1 << 20,
	TEXT_READ_SIZE = 1 << 17, /* stays in the cache while it is parsed */
	TEXT_PADDING = 16, /* bytes after a block that may be read, though they mean nothing */
};

struct text_input {
	char *at, *end;     /* the block, which the caller works through and may write to */
	char *filled;       /* the end of all that was read, where there is a NUL */
	unsigned long line; /* for the caller to count */
	bool unfinished;    /* the block is the file's last line, which had no LF of its own */
	bool cut_short;     /* packed data stopped early */

	struct problem *problem;
	gzFile file; /* zlib passes on what is not gzip */
	bool is_xz, ended;
	lzma_stream xz;
	uint8_t packed[TEXT_READ_SIZE];
	char data[TEXT_LINE_MAX + TEXT_READ_SIZE + TEXT_PADDING];
};

/* Reads the first bytes; "-" is standard input. Even on failure, close it. */
int text_input_open(const char *path, struct text_input **result, struct problem *problem);
void text_input_close(struct text_input *input);

/* Returns 1 if there is more of the block or a new one, 0 at the end, or a negative errno. */
int text_input_more(struct text_input *input);
