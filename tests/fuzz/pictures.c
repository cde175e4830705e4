/* GIFs and PNGs. Libraries decode them, but the canvas, the cutting and the fitting are ours. */
#include "art/import/pictures.h"
#include "rom_check.h"

static void import(const struct source *source, size_t choice)
{
	struct import_settings settings = {.fit = (enum fit_mode)(choice % 3),
					   .dither = choice % 2};
	struct reel *reel = fuzz_reel();
	struct problem problem = {0};
	FILE *notes = fopen("/dev/null", "we");

	fuzz_check_rom(pictures_import(source, 1, &settings, reel, notes, &problem), &reel->rom,
		       &problem);
	fclose(notes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct source source;
	struct problem problem = {0};
	int result = source_open(&source, fuzz_file(data, size), &problem);

	fuzz_check_refusal(result, &problem);
	/* Larger ones take the same paths, only slowly. */
	if (result == 0 && source.survey.pixels <= 100000 && source.survey.frames <= 8)
		import(&source, size);
	source_close(&source);
	return 0;
}
