#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/util.h"

char *text_trim(char *text)
{
	size_t length = strlen(text);

	while (length > 0 && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

void text_replace_no_break_spaces(char *text)
{
	char *out = strstr(text, "\xc2\xa0");

	if (!out)
		return;
	for (const char *in = out; *in; in++) {
		bool is_space = in[0] == '\xc2' && in[1] == '\xa0';

		*out++ = (char)(is_space ? ' ' : *in);
		in += is_space;
	}
	*out = '\0';
}

char *text_skip_bom(char *text)
{
	return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

/* The length of the printable character at `text`, or 0. Ranges are those of RFC 3629. */
static size_t printable_length(const char *text)
{
	/* Two-byte codes start above the C1 controls, which terminals obey. */
	static const uint32_t lowest[] = {[1] = ' ', [2] = 0xa0, [3] = 0x800, [4] = 0x10000};
	unsigned char first = (unsigned char)*text;
	size_t length = 1 + (first >= 0x80) + (first >= 0xe0) + (first >= 0xf0);
	const char *end = text;
	uint32_t code = text_next_letter(&end);
	bool is_barred = first > 0xf4 || code == 0x7f || (code >= 0xd800 && code <= 0xdfff) ||
			 code > 0x10ffff;

	return end == text + length && code >= lowest[length] && !is_barred ? length : 0;
}

void text_make_printable(char *text)
{
	while (*text) {
		size_t length = printable_length(text);

		if (length == 0)
			*text++ = '?';
		text += length;
	}
}

bool text_to_integer(const char *text, long long low, long long high, long long *value)
{
	char *end;

	errno = 0;
	/* Base 0 would read a padded 010 as eight. */
	long long parsed = strtoll(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	if (errno != 0 || end == text || *end != '\0' || parsed < low || parsed > high)
		return false;
	*value = parsed;
	return true;
}

bool text_to_real(const char *text, double low, double high, double *value)
{
	char *end;
	double parsed = strtod(text, &end);

	if (end == text || *end != '\0' || !(parsed >= low && parsed <= high))
		return false;
	*value = parsed;
	return true;
}

bool text_to_size(const char *text, int high, int *width, int *height)
{
	char *end;
	long across = strtol(text, &end, 10), down = 0;

	end += strspn(end, " \t");
	if (*end == 'x' || *end == 'X')
		down = strtol(end + 1, &end, 10);
	if (end[strspn(end, " \t")] || across < 1 || across > high || down < 1 || down > high)
		return false;
	*width = (int)across;
	*height = (int)down;
	return true;
}

bool text_to_rgb(const char *text, uint32_t *rgb)
{
	if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
		return false;
	*rgb = (uint32_t)strtoul(text, NULL, 16);
	return true;
}

bool text_means_none(const char *text)
{
	static const char *const names[] = {"none", "off", "no", "false"};

	return text_find_name(text, names, COUNT_OF(names)) >= 0;
}

bool text_to_switch(const char *text, bool *value)
{
	static const char *const names[] = {"on", "yes", "true", "1"};
	bool on = text_find_name(text, names, COUNT_OF(names)) >= 0;

	if (!on && !text_means_none(text) && strcmp(text, "0") != 0)
		return false;
	*value = on;
	return true;
}

int text_find_name(const char *text, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strcasecmp(text, names[i]) == 0)
			return (int)i;
	return -1;
}

uint32_t text_next_letter(const char **text)
{
	const unsigned char *at = (const unsigned char *)*text;
	int more = (*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0);
	uint32_t letter = *at++ & (more ? 0x3fU >> more : 0xffU);

	for (; more > 0 && (*at & 0xc0) == 0x80; more--)
		letter = letter << 6 | (*at++ & 0x3fU);
	*text = (const char *)at;
	return letter;
}
