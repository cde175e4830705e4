#include "art/scanner.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

static const size_t bytes_max = (size_t)SCANNER_MIB_MAX << 20;

int scanner_refuse(struct scanner *scanner, const char *format, ...)
{
	char message[sizeof(scanner->problem->text)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	return problem_set(scanner->problem, -EINVAL, "%s:%d: %s", scanner->name, scanner->line,
			   message);
}

static inline int take(struct scanner *scanner)
{
	int taken = scanner->ahead;

	scanner->ahead = scanner->bytes_read++ > bytes_max ? EOF : getc_unlocked(scanner->stream);
	scanner->lines_ended += taken == '\n' || (taken == '\r' && scanner->ahead != '\n');
	return taken;
}

static inline void keep(struct scanner *scanner, int character)
{
	if (scanner->length < sizeof(scanner->text) - 1) {
		scanner->text[scanner->length] = (char)(character ? character : '?');
		scanner->text[scanner->length + 1] = '\0';
	}
	scanner->length++;
}

static bool at_line_end(const struct scanner *scanner)
{
	return scanner->ahead == '\n' || scanner->ahead == '\r' || scanner->ahead == EOF;
}

static bool is_word(int character)
{
	return isalnum(character) || character == '_';
}

static int start(struct scanner *scanner)
{
	scanner->line = 1;
	take(scanner);
	if (scanner->ahead == 0xff || scanner->ahead == 0xfe)
		return scanner_refuse(scanner, "this is not UTF-8 text; save it as UTF-8 or ASCII");
	for (const char *bom = "\xef\xbb\xbf"; *bom && scanner->ahead == (unsigned char)*bom; bom++)
		take(scanner);
	return 0;
}

static int skip_block_comment(struct scanner *scanner)
{
	take(scanner);
	while (scanner->ahead != EOF)
		if (take(scanner) == '*' && scanner->ahead == '/') {
			take(scanner);
			return 0;
		}
	return scanner_refuse(scanner, "this comment has no closing */");
}

static void read_line_comment(struct scanner *scanner)
{
	scanner->token = TOKEN_COMMENT;
	take(scanner);
	while (!at_line_end(scanner))
		keep(scanner, take(scanner));
}

static int read_string(struct scanner *scanner)
{
	scanner->token = TOKEN_STRING;
	while (!at_line_end(scanner)) {
		int character = take(scanner);

		if (character == '"')
			return 0;
		keep(scanner, character == '\\' ? take(scanner) : character);
	}
	return scanner_refuse(scanner, "this string has no closing quote");
}

static void read_word_or_mark(struct scanner *scanner, int first)
{
	scanner->token = is_word(first) ? TOKEN_WORD : TOKEN_MARK;
	keep(scanner, first);
	while (scanner->token == TOKEN_WORD && is_word(scanner->ahead))
		keep(scanner, take(scanner));
	/* A whole UTF-8 character, so that a message can quote it. */
	while (first >= 0xc0 && (scanner->ahead & 0xc0) == 0x80)
		keep(scanner, take(scanner));
}

static int read_token(struct scanner *scanner)
{
	for (;;) {
		while (isspace(scanner->ahead))
			take(scanner);
		if (scanner->ahead == EOF)
			return 0;
		scanner->line = scanner->lines_ended + 1;

		int first = take(scanner);
		if (first == '/' && scanner->ahead == '*') {
			if (skip_block_comment(scanner) < 0)
				return -EINVAL;
			continue;
		}
		if (first == '"')
			return read_string(scanner);
		if (first == '/' && scanner->ahead == '/')
			read_line_comment(scanner);
		else
			read_word_or_mark(scanner, first);
		return 0;
	}
}

int scanner_next(struct scanner *scanner)
{
	if (scanner->bytes_read == 0 && start(scanner) < 0)
		return -EINVAL;
	scanner->token = TOKEN_END;
	scanner->text[0] = '\0';
	scanner->length = 0;

	int result = read_token(scanner);
	if (scanner->ahead != EOF)
		return result;
	if (ferror(scanner->stream))
		return problem_set(scanner->problem, -EIO, "cannot read %s: %s", scanner->name,
				   strerror(errno));
	if (!feof(scanner->stream))
		return problem_set(scanner->problem, -EFBIG,
				   "%s is longer than the limit of %d MiB", scanner->name,
				   SCANNER_MIB_MAX);
	return result;
}

size_t scanner_take_digit_lines(struct scanner *scanner, uint8_t *values, size_t room)
{
	size_t count = 0;

	while (count < room && scanner->ahead == '\n') {
		take(scanner);
		if (!isxdigit(scanner->ahead))
			break;

		int next = getc_unlocked(scanner->stream);
		if (next != '\n') {
			ungetc(next, scanner->stream);
			break;
		}
		values[count++] = hex_digit_value(scanner->ahead);
		scanner->ahead = next;
		scanner->bytes_read++;
		scanner->line = scanner->lines_ended + 1;
	}
	return count;
}

void scanner_skip_line(struct scanner *scanner)
{
	scanner->token = TOKEN_COMMENT;
	while (!at_line_end(scanner)) {
		if (take(scanner) != '\\')
			continue;
		if (take(scanner) == '\r' && scanner->ahead == '\n')
			take(scanner);
	}
}
