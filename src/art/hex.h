/*
 * The contents of a memory, as a file that Verilog loads with $readmemh: hex words among white
 * space and comments, and @ADDRESS to say where the next one goes. A word may have underscores, and
 * x or z for a digit that is unknown. Those digits, and words that are never set, read as 0.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "art/scanner.h"

struct hex_memory {
	uint8_t *words; /* borrowed, and all zero to begin with */
	int capacity;
	uint8_t highest;       /* the largest value of a word */
	const char *word_name; /* for messages, such as "a colour" */
	const char *contents;  /* all that fits, such as "16 colours" */

	/* Optional. Called with each // comment as the scanner's token; returns 0 or -EINVAL. */
	int (*on_comment)(struct hex_memory *memory, struct scanner *scanner);
	void *user;

	int address;        /* of the next word */
	int count;          /* one past the last word that was set */
	int stored;         /* how many words the file has */
	bool has_addresses; /* such a file may leave words out on purpose */
	bool has_unknowns;  /* an x or z, or a word below `count` that is never set */
};

/* Refuses a later format. Returns 0 or -EINVAL. The caller checks that `count` is enough. */
int hex_read(struct hex_memory *memory, struct scanner *scanner);

/* For on_comment: returns what follows "KEY:", or NULL if the comment begins otherwise. */
const char *hex_comment_value(struct scanner *scanner, const char *key);

/* Raise the number only for files that older releases would misread, and keep reading all. */
#define HEX_FORMAT_COMMENT "// beamd-format: 1\n"

/* A word to a line, in as many digits as `highest` has. */
void hex_write(FILE *stream, const uint8_t *words, int count, uint8_t highest);
