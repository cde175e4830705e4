#include "art/hex.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "art/scanner.h"
#include "base/text.h"

/* Raise the format only for a file that older releases would misread, and keep reading all. */
#define FORMAT 1
#define FORMAT_KEY "beamd-format"
#define FRAME_MS_KEY "beamd-frame-ms"

enum {
	COLOUR_MAX = 0x3f,
	CELLS_MAX = NYANCAT_IMAGES_MAX * REEL_IMAGE_CELLS,
};

struct frames_reader {
	struct scanner scanner;
	struct reel *reel;
	int cells;
	/*
	 * The first "// Frame N" that is not at a frame's start, to
	 * point at a lost or extra cell.
	 */
	int stray_heading_line, stray_heading_cells;
};

/* Returns the token's value, or -EINVAL. */
static int read_value(struct scanner *scanner, int highest, const char *what)
{
	const char *digit = scanner->text;
	int value = 0;

	if (digit[0] == '0' && (digit[1] == 'x' || digit[1] == 'X') && digit[2])
		digit += 2;
	for (; isxdigit((unsigned char)*digit) && value <= highest; digit++)
		value = value * 16 + hex_digit_value(*digit);
	if (scanner->token != TOKEN_WORD || (size_t)(digit - scanner->text) != scanner->length ||
	    value > highest)
		return scanner_refuse(scanner, "'%s' is not %s, which is 0 to %x in hex",
				      scanner->text, what, (unsigned)highest);
	return value;
}

/* Returns what follows "KEY:" in the comment, or NULL if it is about something else. */
static char *comment_value(char *comment, const char *key)
{
	if (strncasecmp(comment, key, strlen(key)) != 0)
		return NULL;
	comment = text_trim(comment + strlen(key));
	return *comment == ':' || *comment == '=' ? text_trim(comment + 1) : comment;
}

static int read_comment(struct frames_reader *reader)
{
	struct scanner *scanner = &reader->scanner;
	char *comment = text_trim(scanner->text);
	const char *format = comment_value(comment, FORMAT_KEY);
	const char *frame_ms = comment_value(comment, FRAME_MS_KEY);
	const char *heading = comment_value(comment, "Frame ");
	long long value;

	if (format && !text_to_integer(format, 1, FORMAT, &value))
		return scanner_refuse(scanner, "this beamd reads format %d, not '%s'; upgrade it",
				      FORMAT, format);
	if (frame_ms) {
		if (!text_to_integer(frame_ms, NYANCAT_IMAGE_MS_MIN, NYANCAT_IMAGE_MS_MAX, &value))
			return scanner_refuse(scanner, FRAME_MS_KEY " must be %d to %d, not '%s'",
					      NYANCAT_IMAGE_MS_MIN, NYANCAT_IMAGE_MS_MAX, frame_ms);
		reader->reel->rom.image_ms = (int)value;
	}
	if (heading && text_to_integer(heading, 0, INT_MAX, &value) &&
	    reader->cells % REEL_IMAGE_CELLS != 0 && !reader->stray_heading_line) {
		reader->stray_heading_line = scanner->line;
		reader->stray_heading_cells = reader->cells;
	}
	return 0;
}

static int read_cell(struct frames_reader *reader)
{
	uint8_t *cells = (uint8_t *)reader->reel->images;
	int index = read_value(&reader->scanner, NYANCAT_COLOURS - 1, "a colour's index");

	if (index < 0)
		return index;
	if (reader->cells == CELLS_MAX)
		return scanner_refuse(&reader->scanner, "more than %d frames", NYANCAT_IMAGES_MAX);
	cells[reader->cells++] = (uint8_t)index;
	reader->cells += (int)scanner_take_digit_lines(&reader->scanner, cells + reader->cells,
						       (size_t)(CELLS_MAX - reader->cells));
	return 0;
}

static int check_whole_frames(struct frames_reader *reader)
{
	struct scanner *scanner = &reader->scanner;
	int cells = reader->cells;

	if (cells > 0 && cells % REEL_IMAGE_CELLS == 0)
		return 0;
	if (!reader->stray_heading_line)
		return scanner_refuse(scanner, "the file ends after %d of the %d cells of frame %d",
				      cells % REEL_IMAGE_CELLS, REEL_IMAGE_CELLS,
				      cells / REEL_IMAGE_CELLS);

	int extra = reader->stray_heading_cells % REEL_IMAGE_CELLS;
	scanner->line = reader->stray_heading_line;
	return scanner_refuse(scanner, "the frame that ends here has %d cells; it needs %d",
			      extra < REEL_IMAGE_CELLS / 2 && reader->stray_heading_cells > extra
				      ? REEL_IMAGE_CELLS + extra
				      : extra,
			      REEL_IMAGE_CELLS);
}

int hex_read_frames(FILE *stream, const char *name, struct reel *reel, struct problem *problem)
{
	struct frames_reader reader = {
		.scanner = {.stream = stream, .name = name, .problem = problem},
		.reel = reel,
	};
	int result;

	while ((result = scanner_next(&reader.scanner)) == 0 && reader.scanner.token != TOKEN_END) {
		result = reader.scanner.token == TOKEN_COMMENT ? read_comment(&reader)
							       : read_cell(&reader);
		if (result < 0)
			break;
	}
	reel->rom.image_count = reader.cells / REEL_IMAGE_CELLS;
	return result < 0 ? result : check_whole_frames(&reader);
}

int hex_read_colours(FILE *stream, const char *name, struct reel *reel, struct problem *problem)
{
	struct scanner scanner = {.stream = stream, .name = name, .problem = problem};
	int count = 0, result;

	while ((result = scanner_next(&scanner)) == 0 && scanner.token != TOKEN_END) {
		if (scanner.token == TOKEN_COMMENT)
			continue;

		int colour = read_value(&scanner, COLOUR_MAX, "a colour");
		if (colour < 0)
			return colour;
		if (count == NYANCAT_COLOURS)
			return scanner_refuse(&scanner, "more than %d colours", NYANCAT_COLOURS);
		reel->rom.palette[count++] = (uint8_t)colour;
	}
	return result == 0 && count == 0 ? scanner_refuse(&scanner, "no colours") : result;
}

void hex_write_frames(FILE *stream, const struct nyancat_rom *rom)
{
	fprintf(stream, "// " FORMAT_KEY ": %d\n// " FRAME_MS_KEY ": %d\n", FORMAT, rom->image_ms);
	for (int image = 0; image < rom->image_count; image++) {
		const uint8_t *cells = (const uint8_t *)&rom->images[image];

		fprintf(stream, "// Frame %d\n", image);
		for (int cell = 0; cell < REEL_IMAGE_CELLS; cell++) {
			putc_unlocked("0123456789abcdef"[cells[cell]], stream);
			putc_unlocked('\n', stream);
		}
	}
}

void hex_write_colours(FILE *stream, const struct nyancat_rom *rom)
{
	fputs("// Two bits each of red, green and blue: RRGGBB\n", stream);
	for (int index = 0; index < NYANCAT_COLOURS; index++)
		fprintf(stream, "%02x  // index %x, #%06x\n", rom->palette[index], (unsigned)index,
			(unsigned)colour_to_rgb(colour_swap_red_blue(rom->palette[index])));
}
