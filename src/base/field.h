/*
 * Reads text into a member of a struct, as a row of a table describes it. Command-line options and
 * configuration keys are both such rows, so they accept the same words and give the same errors:
 *
 *	{"--frames", field_integer, MEMBER(struct request, frames), .low = 1, .high = 64}
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/problem.h"

#define MEMBER(type, name) .offset = offsetof(type, name), .size = sizeof(((type *)NULL)->name)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

struct field;

/* Stores what `text` says in `member`. Returns 0, or -EINVAL with the fix and no change. */
typedef int field_parser(const struct field *field, const char *text, void *member,
			 struct problem *problem);

struct field {
	const char *name;
	field_parser *parse;
	size_t offset, size; /* both 0 hand the parser the whole struct */
	double low, high;
	const char *hint;           /* a unit or an example, for the error */
	const char *const *choices; /* ends in NULL */
	/*
	 * A word that stores `word_value`, or "". An empty value means it too if it is "none" or
	 * the default, but not otherwise: a forgotten number must not read as "never".
	 */
	const char *word;
	int word_value;

	/* For configuration keys only. */
	const char *initial; /* the default, as it would be typed */
	const char *safe;    /* what a mistake gives it, if the default is less safe */
	/* Makes the row stand for every key that this does not give -1; `name` describes them. */
	int (*code_of)(const char *key);

	/* For options only. */
	char letter;        /* a short form, as in -o */
	bool joins_numbers; /* takes the numbers that follow too, negative ones included */
};

field_parser field_flag;    /* bool: an option without a value */
field_parser field_switch;  /* bool: on or off, yes or no */
field_parser field_integer; /* an integer of 32 or 64 bits, in low..high */
field_parser field_real;    /* double, in low..high */
field_parser field_choice;  /* bool or enum: an index in `choices`, where yes is on and no is off */
field_parser field_text;    /* char array: a copy, padded with zeros */
field_parser field_string;  /* const char *: `text` itself */

/* Parses `text` into the field's member of `object`. Returns 0 or -EINVAL. */
int field_set(const struct field *field, const char *text, void *object, struct problem *problem);

/* For parsers. Returns -EINVAL with "NAME must be EXPECTED (HINT), not 'TEXT'". */
int field_refuse(const struct field *field, const char *text, const char *expected,
		 struct problem *problem);

/* Whether `text` is the field's `word`. */
bool field_is_word(const struct field *field, const char *text);
