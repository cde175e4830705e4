#include "art/hex.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

static int digit_value(char digit)
{
	return (digit & 0x0f) + 9 * (digit >> 6);
}

/* Returns the value of the token, which is a word, or -1 if it has none within `highest`. */
static int read_number(const struct scanner *scanner, int highest, bool *has_unknowns)
{
	const char *digit = scanner->start, *end = digit + scanner->length;
	int value = 0;

	if (scanner->token != TOKEN_WORD)
		return -1;
	if (scanner->length > 2 && strncasecmp(digit, "0x", 2) == 0)
		digit += 2;
	for (; digit < end && value <= highest; digit++) {
		if (isxdigit((unsigned char)*digit)) {
			value = value * 16 + digit_value(*digit);
		} else if (has_unknowns && strchr("xXzZ", *digit)) {
			value *= 16;
			*has_unknowns = true;
		} else if (*digit != '_') {
			return -1;
		}
	}
	return value <= highest ? value : -1;
}

static int read_address(struct hex_memory *memory, struct scanner *scanner)
{
	int result = scanner_next(scanner);

	memory->has_addresses = true;
	memory->address = read_number(scanner, memory->capacity, NULL);
	if (result == 0 && memory->address < 0)
		return scanner_refuse(
			scanner, "'@%s' is not an address within %s, which is 0 to %x in hex",
			scanner->text, memory->contents, (unsigned)memory->capacity - 1);
	return result;
}

static void advance(struct hex_memory *memory, int address)
{
	memory->stored += address - memory->address;
	if (address > memory->address)
		memory->count = int_max(memory->count, address);
	memory->address = address;
}

static int read_word(struct hex_memory *memory, struct scanner *scanner)
{
	int value = read_number(scanner, memory->highest, &memory->has_unknowns);

	if (value < 0)
		return scanner_refuse(scanner, "'%s' is not %s, which is 0 to %x in hex",
				      scanner->text, memory->word_name, memory->highest);
	if (memory->address >= memory->capacity)
		return scanner_refuse(scanner, "more than %s", memory->contents);
	memory->words[memory->address] = (uint8_t)value;
	advance(memory, memory->address + 1);
	return 0;
}

static int read_comment(struct hex_memory *memory, struct scanner *scanner)
{
	const char *format = hex_comment_value(scanner, "beamd-format");

	if (format && !text_to_integer(format, 1, 1, &(long long){0}))
		return scanner_refuse(scanner, "this beamd reads format 1, not '%s'; upgrade it",
				      format);
	return memory->on_comment ? memory->on_comment(memory, scanner) : 0;
}

/*
 * A short cut through lines as hex_write() makes them. A file has up to a million, and the daemon's
 * loop waits for them. Any other line is left for read_word().
 */
static void read_plain_lines(struct hex_memory *memory, struct scanner *scanner)
{
	const char *next = scanner->next;
	int address = memory->address;

	while (address < memory->capacity && next[0] == '\n' && isxdigit((unsigned char)next[1])) {
		int value = digit_value(next[1]);
		const char *end = next + 2;

		if (isxdigit((unsigned char)*end))
			value = value * 16 + digit_value(*end++);
		if (*end != '\n' || value > memory->highest)
			break;
		memory->words[address++] = (uint8_t)value;
		next = end;
	}
	if (next > scanner->next)
		scanner->start = next;
	scanner->next = next;
	advance(memory, address);
}

int hex_read(struct hex_memory *memory, struct scanner *scanner)
{
	int result;

	while ((result = scanner_next(scanner)) == 0 && scanner->token != TOKEN_END) {
		if (*scanner->start == '@')
			result = read_address(memory, scanner);
		else if (scanner->token != TOKEN_COMMENT)
			result = read_word(memory, scanner);
		else
			result = read_comment(memory, scanner);
		if (result < 0)
			break;
		read_plain_lines(memory, scanner);
	}
	memory->has_unknowns |= memory->stored < memory->count;
	return result;
}

const char *hex_comment_value(struct scanner *scanner, const char *key)
{
	char *comment = text_trim(scanner->text);

	if (strncasecmp(comment, key, strlen(key)) != 0)
		return NULL;
	comment = text_trim(comment + strlen(key));
	return *comment == ':' || *comment == '=' ? text_trim(comment + 1) : comment;
}

void hex_write(FILE *stream, const uint8_t *words, int count, uint8_t highest)
{
	static const char digits[] = "0123456789abcdef";

	for (int i = 0; i < count; i++) {
		if (highest > 0x0f)
			putc_unlocked(digits[words[i] >> 4], stream);
		putc_unlocked(digits[words[i] & 0x0f], stream);
		putc_unlocked('\n', stream);
	}
}
