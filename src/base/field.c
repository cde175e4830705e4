#include "base/field.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

int field_set(const struct field *field, const char *text, void *object, struct problem *problem)
{
	return field->parse(field, text, (char *)object + field->offset, problem);
}

int field_refuse(const struct field *field, const char *text, const char *expected,
		 struct problem *problem)
{
	problem_set(problem, 0, "%s must be %s", field->name, expected);
	if (field->hint)
		problem_set(problem, 0, "%s (%s)", problem->text, field->hint);
	if (field->word && !field->choices)
		problem_set(problem, 0, "%s or %s", problem->text, field->word);
	return problem_set(problem, -EINVAL, "%s, not '%.60s'", problem->text, text);
}

bool field_is_word(const struct field *field, const char *text)
{
	const char *word = field->word;

	if (word && !text[0])
		return !field->initial || text_means_none(word) ||
		       strcmp(field->initial, word) == 0;
	return word &&
	       (strcasecmp(text, word) == 0 || (text_means_none(word) && text_means_none(text)));
}

static int store_integer(const struct field *field, long long number, void *member)
{
	if (field->size == sizeof(bool))
		*(bool *)member = number;
	else if (field->size == sizeof(int32_t))
		*(int32_t *)member = (int32_t)number;
	else
		*(int64_t *)member = number;
	return 0;
}

static int refuse_number(const struct field *field, const char *text, struct problem *problem)
{
	char range[64];

	snprintf(range, sizeof(range), "%s%.15g..%.15g", field->hint ? "" : "a number in ",
		 field->low, field->high);
	return field_refuse(field, text, range, problem);
}

int field_flag(const struct field *field, const char *text, void *member, struct problem *problem)
{
	return store_integer(field, true, member);
}

int field_switch(const struct field *field, const char *text, void *member, struct problem *problem)
{
	return text_to_switch(text, member) ? 0 : field_refuse(field, text, "yes or no", problem);
}

int field_integer(const struct field *field, const char *text, void *member,
		  struct problem *problem)
{
	long long number = field->word_value;

	if (field_is_word(field, text) ||
	    text_to_integer(text, (long long)field->low, (long long)field->high, &number))
		return store_integer(field, number, member);
	return refuse_number(field, text, problem);
}

int field_real(const struct field *field, const char *text, void *member, struct problem *problem)
{
	return text_to_real(text, field->low, field->high, member)
		       ? 0
		       : refuse_number(field, text, problem);
}

static bool means(const char *text, const char *choice)
{
	bool said, offered;

	/* A choice of "0" is a number, which "no" does not mean. */
	if (isalpha((unsigned char)choice[0]) && text_to_switch(choice, &offered) &&
	    text_to_switch(text, &said))
		return said == offered;
	return strcasecmp(text, choice) == 0;
}

int field_choice(const struct field *field, const char *text, void *member, struct problem *problem)
{
	const char *const *choices = field->choices;
	struct problem list = {""};

	if (field_is_word(field, text))
		text = field->word;
	for (int i = 0; choices[i]; i++) {
		const char *separator = choices[i + 1] ? ", " : " or ";

		if (means(text, choices[i]))
			return store_integer(field, i, member);
		problem_set(&list, 0, "%s%s%s", list.text, i ? separator : "", choices[i]);
	}
	return field_refuse(field, text, list.text, problem);
}

int field_text(const struct field *field, const char *text, void *member, struct problem *problem)
{
	size_t length = field_is_word(field, text) ? 0 : strlen(text);

	if (length >= field->size)
		return problem_set(problem, -EINVAL, "%s may have %zu bytes, not %zu", field->name,
				   field->size - 1, length);
	memset(member, 0, field->size);
	memcpy(member, text, length);
	return 0;
}

int field_string(const struct field *field, const char *text, void *member, struct problem *problem)
{
	*(const char **)member = text;
	return 0;
}
