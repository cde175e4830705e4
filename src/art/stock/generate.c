/*
 * Runs on the build machine, and prints the C file that defines nyancat_stock_rom.
 *
 *   generate ANIMATION.C
 *   generate XTERM-OUTPUT VT220-OUTPUT    what the nyancat program prints to those terminals
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "art/c_source.h"

/* A cell is two characters on a background colour. */
struct terminal {
	FILE *stream;
	int background;
	char pair[3];
};

/* Each terminal type shows two of the colours alike, but not the same two. */
static const struct {
	int xterm_background;
	const char *vt220_pair;
} looks[CAT_COLOURS] = {
	{17, "::"},  {231, "@@"}, {16, "  "},  {230, "##"}, {175, "??"}, {162, "<>"}, {196, "##"},
	{214, "=="}, {226, "--"}, {118, "++"}, {33, "~~"},  {19, "$$"},  {240, ";;"}, {175, "()"},
};

/* Follows an escape sequence to its final letter. Only ESC [ 48 ; 5 ; N m matters. */
static void read_escape(struct terminal *terminal)
{
	int character, number = 0;

	getc(terminal->stream);
	while ((character = getc(terminal->stream)) != EOF && character < '@')
		number = character == ';' ? 0 : (number * 10 + character - '0') % 1000;
	if (character == 'm')
		terminal->background = number;
}

static bool read_cell(struct terminal *terminal)
{
	for (int got = 0; got < 2;) {
		int character = getc(terminal->stream);

		if (character == EOF)
			return false;
		if (character == '\033')
			read_escape(terminal);
		else if (character >= ' ')
			terminal->pair[got++] = (char)character;
	}
	return true;
}

static int read_index(struct terminal *xterm, struct terminal *vt220)
{
	if (!read_cell(xterm) || !read_cell(vt220))
		return -1;
	for (int index = 0; index < CAT_COLOURS; index++)
		if (looks[index].xterm_background == xterm->background &&
		    strcmp(looks[index].vt220_pair, vt220->pair) == 0)
			return index;
	return -1;
}

static int read_terminals(FILE *xterm_stream, FILE *vt220_stream, struct rom_buffer *buffer,
			  struct problem *problem)
{
	struct terminal xterm = {.stream = xterm_stream}, vt220 = {.stream = vt220_stream};
	uint8_t *cells = (uint8_t *)buffer->images;

	for (int cell = 0; cell < NYANCAT_STOCK_IMAGES * IMAGE_CELLS; cell++) {
		int index = read_index(&xterm, &vt220);

		if (index < 0)
			return problem_set(problem, -EINVAL,
					   "this nyancat program prints cell %d in an unknown way; "
					   "configure with -Dnyancat_source=/path/to/animation.c",
					   cell);
		cells[cell] = (uint8_t)index;
	}
	buffer->rom.image_count = NYANCAT_STOCK_IMAGES;
	return 0;
}

static void print_rom(const struct nyancat_rom *rom)
{
	puts("#include \"art/animation.h\"\n\nstatic const struct nyancat_image images[] = {");
	for (int image = 0; image < rom->image_count; image++) {
		puts("{{");
		for (int row = 0; row < NYANCAT_CELLS; row++) {
			for (int column = 0; column < NYANCAT_CELLS; column++)
				printf("%c%d", column ? ',' : '{',
				       rom->images[image].index[row][column]);
			puts("},");
		}
		puts("}},");
	}
	printf("};\n\nconst struct nyancat_rom nyancat_stock_rom = {\n"
	       ".images = images, .image_count = %d, .image_ms = %d, .palette = {",
	       rom->image_count, rom->image_ms);
	for (int index = 0; index < NYANCAT_COLOURS; index++)
		printf("%d,", cat_palette[index]);
	puts("}};");
}

static FILE *open_or_exit(const char *path)
{
	FILE *stream = fopen(path, "re");

	if (!stream) {
		perror(path);
		exit(EXIT_FAILURE);
	}
	return stream;
}

int main(int argc, char **argv)
{
	static struct rom_buffer buffer = {
		.rom = {.images = buffer.images, .image_ms = NYANCAT_STOCK_IMAGE_MS}};
	struct problem problem;

	if (argc < 2)
		return EXIT_FAILURE;

	int result = argc == 2 ? c_source_read(argv[1], &buffer, &problem)
			       : read_terminals(open_or_exit(argv[1]), open_or_exit(argv[2]),
						&buffer, &problem);
	if (result < 0) {
		fprintf(stderr, "%s\n", problem.text);
		return EXIT_FAILURE;
	}
	print_rom(&buffer.rom);
	return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
