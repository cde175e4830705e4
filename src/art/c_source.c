#include "art/c_source.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "art/cat_colours.h"
#include "art/scanner.h"

struct source {
	struct scanner scanner;
	struct reel *reel;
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

static int next_code(struct scanner *scanner)
{
	int result;

	do {
		result = scanner_next(scanner);
		if (at_mark(scanner, '#'))
			scanner_skip_line(scanner);
	} while (result == 0 && scanner->token == TOKEN_COMMENT);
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
	static const char characters[] = CAT_CHARACTERS;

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
	source->reel->images[source->reel->rom.image_count++] = source->numbered[number];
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
		if (source->reel->rom.image_count == NYANCAT_IMAGES_MAX)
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
	if (source->reel->rom.image_count == 0)
		return scanner_refuse(&source->scanner,
				      "no frames; expected const char *frame0[] = {\"...\", ...};");
	memcpy(source->reel->rom.palette, cat_palette, sizeof(cat_palette));
	return 0;
}

int c_source_read(FILE *stream, const char *name, struct reel *reel, struct problem *problem)
{
	struct source *source = calloc(1, sizeof(*source));

	if (!source)
		return problem_set(problem, -ENOMEM, "out of memory");
	source->scanner = (struct scanner){.stream = stream, .name = name, .problem = problem};
	source->reel = reel;

	int result = read_source(source);
	free(source);
	return result;
}
