#include "art/c_source.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const uint8_t cat_palette[NYANCAT_COLOURS] = {
	0x01, 0x3f, 0x00, 0x3e, 0x3b, 0x36, 0x30, 0x38, 0x3c, 0x0c, 0x0b, 0x17, 0x2a, 0x3a,
};

struct source {
	struct scanner scanner;
	struct rom_buffer *buffer;
	bool has_list;
	bool defined[NYANCAT_IMAGES_MAX];
	struct nyancat_image numbered[NYANCAT_IMAGES_MAX];
};

static bool at_mark(const struct scanner *scanner, char mark)
{
	return scanner->token == TOKEN_MARK && scanner->text[0] == mark;
}

static bool at_word(const struct scanner *scanner, const char *word)
{
	return scanner->token == TOKEN_WORD && strcasecmp(scanner->text, word) == 0;
}

/* Passes over a preprocessor line, and any that a backslash joins to it. */
static void skip_directive(struct scanner *scanner)
{
	const char *next = scanner->next;

	while (next += strcspn(next, "\\\r\n"), *next == '\\')
		next += strncmp(next, "\\\r\n", 3) == 0 ? 3 : next[1] ? 2 : 1;
	scanner->next = next;
}

/* Reads the next token that is no comment. */
static int next_code(struct scanner *scanner)
{
	int result;

	while ((result = scanner_next(scanner)) == 0) {
		if (at_mark(scanner, '#'))
			skip_directive(scanner);
		else if (scanner->token != TOKEN_COMMENT)
			break;
	}
	return result;
}

/* N if the token is frameN, capped at one past the last that is allowed; otherwise -1. */
static int frame_number(const struct scanner *scanner)
{
	const char *digit = scanner->text + strlen("frame");
	int number = 0;

	if (scanner->token != TOKEN_WORD || strncasecmp(scanner->text, "frame", 5) != 0 || !*digit)
		return -1;
	for (; isdigit((unsigned char)*digit); digit++)
		number = int_min(number * 10 + *digit - '0', NYANCAT_IMAGES_MAX);
	return *digit ? -1 : number;
}

/* Moves from an array's name to its opening brace. Returns 1 there, or 0 if it has no body. */
static int enter_array(struct scanner *scanner)
{
	int result;

	do
		result = next_code(scanner);
	while (result == 0 && (scanner->token == TOKEN_WORD || at_mark(scanner, '[') ||
			       at_mark(scanner, ']') || at_mark(scanner, '=')));
	if (result == 0 && scanner->token == TOKEN_STRING)
		return scanner_refuse(scanner, "expected { before the first row");
	return result < 0 ? result : at_mark(scanner, '{');
}

/* Moves to the array's next item. Returns 1 there, or 0 at the closing brace. */
static int next_item(struct scanner *scanner)
{
	bool separated = at_mark(scanner, '{');
	int result = next_code(scanner);

	if (result == 0 && at_mark(scanner, ',')) {
		separated = true;
		result = next_code(scanner);
	}
	if (result < 0 || at_mark(scanner, '}'))
		return result;
	if (scanner->token == TOKEN_END)
		return scanner_refuse(scanner, "the file ends inside an array; expected }");
	return separated ? 1 : scanner_refuse(scanner, "expected a comma or } before this");
}

static int read_row(struct scanner *scanner, uint8_t *row)
{
	static const char characters[] = ",.'@$->&+#=;*%"; /* in cat_palette's order */

	if (scanner->token != TOKEN_STRING)
		return scanner_refuse(scanner, "expected a row in quotes, not '%s'", scanner->text);
	if (scanner->length != NYANCAT_CELLS)
		return scanner_refuse(scanner, "this row has %zu characters; it needs %d",
				      scanner->length, NYANCAT_CELLS);
	for (int column = 0; column < NYANCAT_CELLS; column++) {
		const char *found = strchr(characters, scanner->text[column]);

		if (!found)
			return scanner_refuse(scanner, "cell %d is '%c', which is none of %s",
					      column + 1, scanner->text[column], characters);
		row[column] = (uint8_t)(found - characters);
	}
	return 0;
}

static int read_frame(struct source *source, int number)
{
	struct scanner *scanner = &source->scanner;
	int rows = 0, result;

	if (number == NYANCAT_IMAGES_MAX)
		return scanner_refuse(scanner, "frames are numbered from 0 to %d", number - 1);
	if (source->defined[number])
		return scanner_refuse(scanner, "frame%d is defined twice", number);
	while ((result = next_item(scanner)) > 0) {
		if (rows == NYANCAT_CELLS)
			return scanner_refuse(scanner, "frame%d has more than %d rows", number,
					      rows);
		if (read_row(scanner, source->numbered[number].index[rows++]) < 0)
			return -EINVAL;
	}
	if (result == 0 && rows < NYANCAT_CELLS)
		return scanner_refuse(scanner, "frame%d has %d rows; it needs %d", number, rows,
				      NYANCAT_CELLS);
	source->defined[number] = true;
	return result;
}

static void play_next(struct source *source, int number)
{
	source->buffer->images[source->buffer->rom.image_count++] = source->numbered[number];
}

static int read_list(struct source *source)
{
	struct scanner *scanner = &source->scanner;
	int result;

	if (source->has_list)
		return scanner_refuse(scanner, "frames is defined twice");
	source->has_list = true;
	while ((result = next_item(scanner)) > 0) {
		int number = frame_number(scanner);

		if (at_word(scanner, "NULL") || at_word(scanner, "0"))
			break;
		if (number < 0 || number == NYANCAT_IMAGES_MAX || !source->defined[number])
			return scanner_refuse(scanner, "'%s' is not a frame defined above",
					      scanner->text);
		if (source->buffer->rom.image_count == NYANCAT_IMAGES_MAX)
			return scanner_refuse(scanner, "more than %d frames", NYANCAT_IMAGES_MAX);
		play_next(source, number);
	}
	return int_min(result, 0);
}

static int read_arrays(struct source *source)
{
	struct scanner *scanner = &source->scanner;
	int result;

	while ((result = next_code(scanner)) == 0 && scanner->token != TOKEN_END) {
		int number = frame_number(scanner);

		if (scanner->token == TOKEN_STRING && scanner->length == NYANCAT_CELLS)
			return scanner_refuse(scanner,
					      "this row is in no array named frame0, frame1...");
		if (number >= 0 || at_word(scanner, "frames"))
			result = enter_array(scanner);
		if (result > 0)
			result = number >= 0 ? read_frame(source, number) : read_list(source);
		if (result < 0)
			break;
	}
	return result;
}

static int read_source(struct source *source)
{
	int result = read_arrays(source);

	if (result < 0)
		return result;
	for (int number = 0; number < NYANCAT_IMAGES_MAX; number++)
		if (!source->has_list && source->defined[number])
			play_next(source, number);
	if (source->buffer->rom.image_count == 0)
		return scanner_refuse(&source->scanner,
				      "no frames; expected const char *frame0[] = {\"...\", ...};");
	memcpy(source->buffer->rom.palette, cat_palette, sizeof(cat_palette));
	return 0;
}

int c_source_read(const char *path, struct rom_buffer *buffer, struct problem *problem)
{
	struct source *source = calloc(1, sizeof(*source));

	if (!source)
		return problem_set(problem, -ENOMEM, "out of memory");
	source->buffer = buffer;

	int result = scanner_open(&source->scanner, path, problem);
	if (result == 0)
		result = read_source(source);
	scanner_close(&source->scanner);
	free(source);
	return result;
}
