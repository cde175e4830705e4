#include "art/animation.h"

#include <errno.h>
#include <sys/mman.h>

#include "art/hex.h"
#include "base/text.h"

#define FRAME_MS_KEY "beamd-frame-ms"

struct frames_reader {
	struct nyancat_rom *rom;
	/* The first "// Frame N" that is not at a frame's start points at a lost or extra cell. */
	const char *stray_heading;
	int stray_address;
};

static int read_comment(struct hex_memory *cells, struct scanner *scanner)
{
	struct frames_reader *reader = cells->user;
	const char *frame_ms = hex_comment_value(scanner, FRAME_MS_KEY);
	const char *heading = hex_comment_value(scanner, "Frame ");
	long long value;

	if (frame_ms) {
		if (!text_to_integer(frame_ms, NYANCAT_IMAGE_MS_MIN, NYANCAT_IMAGE_MS_MAX, &value))
			return scanner_refuse(scanner, FRAME_MS_KEY " must be %d to %d, not '%s'",
					      NYANCAT_IMAGE_MS_MIN, NYANCAT_IMAGE_MS_MAX, frame_ms);
		reader->rom->image_ms = (int)value;
	}
	if (heading && text_to_integer(heading, 0, INT_MAX, &value) &&
	    cells->address % IMAGE_CELLS != 0 && !reader->stray_heading) {
		reader->stray_heading = scanner->start;
		reader->stray_address = cells->address;
	}
	return 0;
}

static int refuse_part_frame(const struct frames_reader *reader, struct scanner *scanner, int count)
{
	int extra = reader->stray_address % IMAGE_CELLS;
	bool too_long = extra < IMAGE_CELLS / 2 && reader->stray_address > extra;

	if (!reader->stray_heading)
		return scanner_refuse(scanner, "the file ends after %d of the %d cells of frame %d",
				      count % IMAGE_CELLS, IMAGE_CELLS, count / IMAGE_CELLS);
	scanner->start = reader->stray_heading;
	return scanner_refuse(scanner, "the frame that ends here has %d cells; it needs %d",
			      too_long ? IMAGE_CELLS + extra : extra, IMAGE_CELLS);
}

static int read_frames(struct scanner *scanner, void *contents)
{
	struct rom_buffer *buffer = contents;
	struct frames_reader reader = {.rom = &buffer->rom};
	struct hex_memory cells = {
		.words = (uint8_t *)buffer->images,
		.capacity = sizeof(buffer->images),
		.highest = NYANCAT_COLOURS - 1,
		.word_name = "a colour's index",
		.contents = "256 frames",
		.on_comment = read_comment,
		.user = &reader,
	};
	int result = hex_read(&cells, scanner);

	buffer->has_unset_words |= cells.has_unknowns || cells.count % IMAGE_CELLS != 0;
	buffer->rom.image_count = (cells.count + IMAGE_CELLS - 1) / IMAGE_CELLS;
	/* A file with addresses may stop early. In any other, that is a lost cell. */
	if (result == 0 &&
	    (cells.count == 0 || (cells.count % IMAGE_CELLS != 0 && !cells.has_addresses)))
		return refuse_part_frame(&reader, scanner, cells.count);
	return result;
}

static int read_colours(struct scanner *scanner, void *contents)
{
	struct rom_buffer *buffer = contents;
	struct hex_memory colours = {
		.words = buffer->rom.palette,
		.capacity = NYANCAT_COLOURS,
		.highest = VGA_COLOURS - 1,
		.word_name = "a colour",
		.contents = "16 colours",
	};
	int result = hex_read(&colours, scanner);

	buffer->has_unset_words |= colours.has_unknowns;
	return result == 0 && colours.count == 0 ? scanner_refuse(scanner, "no colours") : result;
}

static void write_frames(FILE *stream, const void *contents)
{
	const struct nyancat_rom *rom = contents;

	fprintf(stream, HEX_FORMAT_COMMENT "// " FRAME_MS_KEY ": %d\n", rom->image_ms);
	for (int image = 0; image < rom->image_count; image++) {
		fprintf(stream, "// Frame %d\n", image);
		hex_write(stream, (const uint8_t *)&rom->images[image], IMAGE_CELLS,
			  NYANCAT_COLOURS - 1);
	}
}

static void write_colours(FILE *stream, const void *contents)
{
	const struct nyancat_rom *rom = contents;

	fputs("// Two bits each of red, green and blue: RRGGBB\n", stream);
	for (int index = 0; index < NYANCAT_COLOURS; index++)
		fprintf(stream, "%02x  // index %x, #%06x\n", rom->palette[index], (unsigned)index,
			(unsigned)colour_to_rgb(colour_swap_red_blue(rom->palette[index])));
}

const struct pair_file animation_files[2] = {
	{ANIMATION_FRAMES_FILE, read_frames, write_frames},
	{ANIMATION_COLOURS_FILE, read_colours, write_colours},
};

/*
 * Mapped, because then only the images in use take memory, and all of it goes back when the scene
 * ends. Once malloc() has freed a block of this size, it keeps the next one in its heap for good.
 */
struct rom_buffer *rom_buffer_new(void)
{
	struct rom_buffer *buffer = mmap(NULL, sizeof(*buffer), PROT_READ | PROT_WRITE,
					 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (buffer == MAP_FAILED)
		return NULL;
	buffer->rom.images = buffer->images;
	buffer->rom.image_ms = NYANCAT_STOCK_IMAGE_MS;
	return buffer;
}

int animation_load(const char *folder, const char *name, struct nyancat_rom **result,
		   struct problem *problem)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);

	struct rom_buffer *buffer = rom_buffer_new();
	if (!buffer)
		return problem_set(problem, -ENOMEM, "out of memory");

	int error = file_pair_read(animation_files, path, buffer, problem);
	if (error < 0)
		animation_free(&buffer->rom);
	else
		*result = &buffer->rom;
	return error;
}

void animation_free(struct nyancat_rom *rom)
{
	if (rom)
		munmap(rom, sizeof(struct rom_buffer));
}
