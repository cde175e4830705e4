/* Picture files. Libraries decode them, but the chunks, canvas, cutting and fitting are ours. */
#include "art/import/import.h"
#include "rom_check.h"

static void import(struct picture_file *picture, size_t choice)
{
	struct import_settings settings = {.fit = (enum fit_mode)(choice % 3),
					   .dither = choice % 2};

	if (choice % 5 == 0)
		settings.sheet = (struct sheet){2, 1, .gap = (int)choice % 4, .margin = 1};
	if (choice % 7 == 0)
		settings.frames = 12;

	struct rom_buffer *buffer = fuzz_buffer();
	struct problem problem = {0};
	FILE *notes = fopen("/dev/null", "we");

	fuzz_check_rom(convert_pictures(picture, 1, &settings, buffer, notes, &problem),
		       &buffer->rom, &problem);
	fclose(notes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct picture_file picture;
	struct problem problem = {0};
	int result = picture_file_open(&picture, fuzz_file(data, size), &problem);

	fuzz_check_refusal(result, &problem);
	/* Larger ones take the same paths, only slowly. */
	if (result == 0 && picture.frames <= 8 && picture.width * picture.height <= 20000)
		import(&picture, size);
	picture_file_close(&picture);
	return 0;
}
