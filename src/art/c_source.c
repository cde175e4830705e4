#include "art/c_source.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const uint8_t cat_palette[NYANCAT_COLOURS] = {
	0x01, 0x3f, 0x00, 0x3e, 0x3b, 0x36, 0x30, 0x38, 0x3c, 0x0c, 0x0b, 0x17, 0x2a, 0x3a,
};

enum {
	LIST_NESTING_MAX = 2,
};

struct frame {
	char name[SCANNER_TEXT_MAX];
	struct nyancat_image image;
};

struct source {
	struct scanner scanner;
	struct rom_buffer *buffer;
	char array[SCANNER_TEXT_MAX]; /* the name of the one being read */
	char list[SCANNER_TEXT_MAX];  /* of the one that gave the order */
	bool is_initialiser;          /* its brace is not a function's or an inner array's */
	int frame_count;
	struct frame frames[NYANCAT_IMAGES_MAX];
};

/* What stands for each colour of the palette. */
static const char characters[] = ",.'@$->&+#=;*%";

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

/* Passes over the rest of a character constant, which may be a quote or a brace. */
static void skip_character(struct scanner *scanner)
{
	const char *character = scanner->next + (*scanner->next == '\\');

	if (character[0] && character[1] == '\'')
		scanner->next = character + 2;
}

/* Reads the next token that is no comment. */
static int next_code(struct scanner *scanner)
{
	int result;

	while ((result = scanner_next(scanner)) == 0) {
		if (at_mark(scanner, '#'))
			skip_directive(scanner);
		else if (at_mark(scanner, '\''))
			skip_character(scanner);
		else if (scanner->token != TOKEN_COMMENT)
			break;
	}
	return result;
}

static bool at_null(const struct scanner *scanner)
{
	return at_word(scanner, "NULL") || at_word(scanner, "nullptr") || at_word(scanner, "0");
}

/* Moves to the next opening brace, and notes the name that is being declared. Returns 1 there. */
static int next_array(struct source *source)
{
	struct scanner *scanner = &source->scanner;
	bool after_name = false; /* past the first [ or = of a declaration */
	int result;

	source->is_initialiser = false;
	while ((result = next_code(scanner)) == 0 && scanner->token != TOKEN_END) {
		if (at_mark(scanner, '{'))
			return 1;
		source->is_initialiser = at_mark(scanner, '=') || at_mark(scanner, ']');
		if (scanner->token == TOKEN_STRING && scanner->length == NYANCAT_CELLS)
			return scanner_refuse(scanner,
					      "this row is not in an array of %d such rows",
					      NYANCAT_CELLS);
		if (scanner->token == TOKEN_WORD && !after_name)
			memcpy(source->array, scanner->text, sizeof(source->array));
		after_name = !at_mark(scanner, ';') &&
			     (after_name || at_mark(scanner, '[') || at_mark(scanner, '='));
	}
	return result;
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

static const struct frame *find_frame(const struct source *source, const char *name)
{
	for (int i = 0; i < source->frame_count; i++)
		if (strcasecmp(source->frames[i].name, name) == 0)
			return &source->frames[i];
	return NULL;
}

/* Whether the array begins like a frame, even a faulty one. Other strings are not our concern. */
static bool is_frame(const struct scanner *scanner)
{
	struct scanner ahead = *scanner;

	return next_code(&ahead) == 0 && ahead.token == TOKEN_STRING &&
	       (ahead.length == NYANCAT_CELLS ||
		(ahead.length > NYANCAT_CELLS / 4 && !ahead.text[strspn(ahead.text, characters)]));
}

/* The frames of a two-dimensional array all go by its name. */
static int read_frame(struct source *source)
{
	struct scanner *scanner = &source->scanner;
	int rows = 0, result;

	if (source->frame_count == NYANCAT_IMAGES_MAX)
		return scanner_refuse(scanner, "more than %d frames", NYANCAT_IMAGES_MAX);
	if (source->is_initialiser && find_frame(source, source->array))
		return scanner_refuse(scanner, "%s is defined twice", source->array);

	struct frame *frame = &source->frames[source->frame_count++];
	memcpy(frame->name, source->array, sizeof(frame->name));
	while ((result = next_item(scanner)) > 0) {
		if (at_null(scanner))
			continue;
		if (rows == NYANCAT_CELLS)
			return scanner_refuse(scanner, "%s has more than %d rows", frame->name,
					      rows);
		if (read_row(scanner, frame->image.index[rows++]) < 0)
			return -EINVAL;
	}
	if (result == 0 && rows < NYANCAT_CELLS)
		return scanner_refuse(scanner, "%s has %d rows; it needs %d", frame->name, rows,
				      NYANCAT_CELLS);
	return result;
}

static int read_frames(struct source *source)
{
	int result;

	while ((result = next_array(source)) > 0)
		if (is_frame(&source->scanner) && read_frame(source) < 0)
			return -EINVAL;
	return result;
}

/* How far a list has been read. */
struct list {
	int braces; /* of the structures in it, as in {{walk, 90}, {jump, 50}} */
	long index; /* that the last name was given, as in {[1] = walk}, or -1 */
};

/*
 * Moves to a list's next name, past casts, &, [0], .member, numbers and strings. Returns 1 there,
 * or 0 at its end.
 */
static int next_name(struct scanner *scanner, struct list *list)
{
	int brackets = 0, result;
	long last_number = -1;

	list->index = -1;
	for (char before = 0; (result = next_code(scanner)) == 0;
	     before = (char)(scanner->token == TOKEN_MARK ? scanner->text[0] : 0)) {
		list->braces += at_mark(scanner, '{') - at_mark(scanner, '}');
		brackets += at_mark(scanner, '(') || at_mark(scanner, '[');
		brackets -= at_mark(scanner, ')') || at_mark(scanner, ']');
		if (scanner->token == TOKEN_END || list->braces < 0 ||
		    list->braces > LIST_NESTING_MAX)
			break;
		if (before == ']' && at_mark(scanner, '='))
			list->index = last_number;
		if (scanner->token != TOKEN_WORD)
			continue;
		last_number = isdigit((unsigned char)scanner->text[0])
				      ? strtol(scanner->text, NULL, 0)
				      : -1;
		if (brackets == 0 && before != '.' && last_number < 0)
			return !at_null(scanner);
	}
	return result;
}

static bool is_list(const struct source *source)
{
	struct scanner ahead = source->scanner;

	return source->is_initialiser && next_name(&ahead, &(struct list){0}) > 0 &&
	       (find_frame(source, ahead.text) || strcasecmp(source->array, "frames") == 0);
}

static int read_list(struct source *source)
{
	struct scanner *scanner = &source->scanner;
	struct rom_buffer *buffer = source->buffer;
	struct list list = {0};
	int result;

	if (source->list[0])
		return scanner_refuse(scanner,
				      "both %s and %s list frames; keep one, or name it frames",
				      source->list, source->array);
	memcpy(source->list, source->array, sizeof(source->list));
	while ((result = next_name(scanner, &list)) > 0) {
		const struct frame *frame = find_frame(source, scanner->text);

		if (!frame)
			return scanner_refuse(scanner, "'%s' is not a frame defined in this file",
					      scanner->text);
		if (list.index >= 0 && list.index != buffer->rom.image_count)
			return scanner_refuse(
				scanner, "[%ld] is out of turn; list the frames in order from [0]",
				list.index);
		if (buffer->rom.image_count == NYANCAT_IMAGES_MAX)
			return scanner_refuse(scanner, "more than %d frames", NYANCAT_IMAGES_MAX);
		buffer->images[buffer->rom.image_count++] = frame->image;
	}
	return result;
}

static int by_number(const void *a, const void *b)
{
	return strverscmp(((const struct frame *)a)->name, ((const struct frame *)b)->name);
}

/* With no list, frame0, frame1... play by number, and other frames as they come. */
static void play_all(struct source *source)
{
	const struct frame *frames = source->frames;
	size_t stem = strcspn(frames->name, "0123456789");
	bool numbered = true;

	for (int i = 0; i < source->frame_count; i++)
		numbered &= strncasecmp(frames[i].name, frames->name, stem) == 0 &&
			    isdigit((unsigned char)frames[i].name[stem]) &&
			    find_frame(source, frames[i].name) == &frames[i];
	if (numbered)
		qsort(source->frames, (size_t)source->frame_count, sizeof(*frames), by_number);
	for (int i = 0; i < source->frame_count; i++)
		source->buffer->images[source->buffer->rom.image_count++] = frames[i].image;
}

/* Reads the list of that name, or with NULL any. It may come before its frames. */
static int read_lists(struct source *source, const char *name)
{
	int result;

	source->scanner.next = source->scanner.file;
	while ((result = next_array(source)) > 0) {
		if (is_frame(&source->scanner))
			while ((result = next_item(&source->scanner)) > 0)
				continue;
		else if ((!name || strcasecmp(source->array, name) == 0) && is_list(source))
			result = read_list(source);
		if (result < 0)
			break;
	}
	return result;
}

static int read_source(struct source *source)
{
	int result = read_frames(source);

	if (result == 0)
		result = read_lists(source, "frames");
	if (result == 0 && !source->list[0])
		result = read_lists(source, NULL);
	if (result < 0)
		return result;
	if (source->frame_count == 0)
		return scanner_refuse(&source->scanner,
				      "no frames; expected const char *frame0[] = {\"...\", ...};");
	if (!source->list[0])
		play_all(source);
	source->buffer->has_guessed_order = !source->list[0] && source->frame_count > 1;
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
