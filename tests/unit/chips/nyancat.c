#include <string.h>
#include <zlib.h>

#include "art/animation.h"
#include "base/random.h"
#include "recordings.h"
#include "video/painter.h"

static uint16_t whole[2 * NYANCAT_FRAME_CLOCKS], pieces[2 * NYANCAT_FRAME_CLOCKS];
static struct canvas canvas;
static struct nyancat_frame kept;
static const struct picture picture = {&nyancat_frame_type, &kept, 0};

static struct nyancat started(struct chip_options options)
{
	struct nyancat chip;

	nyancat_reset(&chip, &nyancat_stock_rom, options);
	return chip;
}

static void next_canvas(struct nyancat *chip)
{
	nyancat_run_frame(chip, &kept);
	paint_canvas(&canvas, &picture);
}

static void pins_and_pixels_match_the_recording(void **state)
{
	FILE *file = recording_open("nyancat-frames.tsv");
	struct nyancat pins = started((struct chip_options){0}), pixels = pins;
	uint8_t *colours = (uint8_t *)canvas.colour;
	char line[64];
	int frames = 0;

	for (char *at; (at = fgets(line, sizeof(line), file)); frames++) {
		assert_int_equal(recording_number(&at, 10), frames);
		next_canvas(&pixels);
		for (int i = 0; i < VGA_PIXELS; i++)
			colours[i] = colour_swap_red_blue(colours[i]);
		assert_int_equal(crc32(0, colours, VGA_PIXELS), recording_number(&at, 16));
		nyancat_record(&pins, NYANCAT_FRAME_CLOCKS, whole);
		assert_int_equal(crc32(0, (const Bytef *)whole, 2 * NYANCAT_FRAME_CLOCKS),
				 recording_number(&at, 16));
	}
	assert_int_equal(frames, 160);
	fclose(file);
}

static void any_split_equals_one_call(void **state)
{
	struct nyancat chip = started((struct chip_options){0});
	uint64_t seed = 1;

	for (int round = 0; round < 30; round++) {
		struct nyancat split = chip;
		uint32_t clocks = 1 + random_below(&seed, 2 * NYANCAT_FRAME_CLOCKS);

		nyancat_record(&chip, clocks, whole);
		for (uint32_t done = 0, length; done < clocks; done += length) {
			length =
				1 + (random_below(&seed, clocks - done) >> random_below(&seed, 18));
			nyancat_record(&split, length, pieces + done);
		}
		assert_int_equal(memcmp(whole, pieces, clocks * sizeof(*whole)), 0);
		assert_int_equal(chip.clock, split.clock);
	}
}

/* The pipeline is worked out a clock at a time and the pins a line at a time. */
static void the_pipeline_feeds_the_pins(void **state)
{
	for (int all_rows = 0; all_rows < 2; all_rows++) {
		struct nyancat chip = started((struct chip_options){.all_rows = all_rows});

		/* A frame with a tear. */
		nyancat_run(&chip, 6 * (uint64_t)NYANCAT_FRAME_CLOCKS);

		struct nyancat recorded = chip;
		struct nyancat_pipeline before = nyancat_pipeline(&chip);
		nyancat_record(&recorded, NYANCAT_FRAME_CLOCKS, whole);
		for (int i = 1; i < NYANCAT_FRAME_CLOCKS; i++) {
			nyancat_run(&chip, 1);

			struct nyancat_pipeline now = nyancat_pipeline(&chip);
			int expected =
				before.index < 0 ? 0 : nyancat_stock_rom.palette[before.index];
			if ((whole[i] & 0xff) != expected ||
			    now.rrggbb != (before.index < 0 ? -1 : expected))
				fail_msg("clock %d differs", i);
			before = now;
		}
	}
}

static void no_tear_shows_every_image_whole(void **state)
{
	struct nyancat chip = started((struct chip_options){.no_tear = true});
	int image = 0;

	for (int frame = 0; frame < 75; frame++) {
		nyancat_run_frame(&chip, &kept);
		assert_int_equal(kept.tear, VGA_PIXELS);
		if (memcmp(kept.images[0], &nyancat_stock_rom.images[image],
			   sizeof(struct nyancat_image)) != 0)
			image++;
		assert_memory_equal(kept.images[0], &nyancat_stock_rom.images[image],
				    sizeof(struct nyancat_image));
	}
	assert_int_equal(image, 11);
}

static void all_rows_shows_the_last_row(void **state)
{
	static struct nyancat_image image = {.index[63][63] = 1};
	struct nyancat_rom rom = {&image, 1, 90, {0x00, 0x3f}};
	struct nyancat chip;

	for (int all_rows = 0; all_rows < 2; all_rows++) {
		int lit = 0;

		nyancat_reset(&chip, &rom, (struct chip_options){.all_rows = all_rows});
		next_canvas(&chip);
		for (int i = 0; i < VGA_PIXELS; i++)
			lit += ((uint8_t *)canvas.colour)[i] != 0;
		assert_int_equal(lit, all_rows ? 7 * 7 : 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pins_and_pixels_match_the_recording),
		cmocka_unit_test(any_split_equals_one_call),
		cmocka_unit_test(the_pipeline_feeds_the_pins),
		cmocka_unit_test(no_tear_shows_every_image_whole),
		cmocka_unit_test(all_rows_shows_the_last_row),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
