#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "art/animation.h"
#include "art/import/fit.h"
#include "art/import/timing.h"
#include "base/random.h"
#include "unit.h"

static char folder[] = "/tmp/beamd-art-XXXXXX";

static int enter_folder(void **state)
{
	return mkdtemp(folder) && chdir(folder) == 0 ? mkdir("art", 0700) : -1;
}

static int remove_folder(void **state)
{
	unlink("art/" ANIMATION_FRAMES_FILE);
	unlink("art/" ANIMATION_COLOURS_FILE);
	return rmdir("art") | rmdir(folder);
}

/* Each image's first two cells hold its number. */
static struct rom_buffer *random_buffer(uint64_t seed, int count)
{
	struct rom_buffer *buffer = rom_buffer_new();

	buffer->rom.image_count = count;
	buffer->rom.image_ms = NYANCAT_IMAGE_MS_MIN + (int)random_below(&seed, 1000);
	for (int index = 0; index < NYANCAT_COLOURS; index++)
		buffer->rom.palette[index] = (uint8_t)random_below(&seed, 64);
	for (int cell = 0; cell < count * IMAGE_CELLS; cell++)
		((uint8_t *)buffer->images)[cell] = (uint8_t)random_below(&seed, NYANCAT_COLOURS);
	for (int image = 0; image < count; image++)
		memcpy(buffer->images[image].index, (uint8_t[]){image / 16, image % 16}, 2);
	return buffer;
}

static int number_of(const struct nyancat_image *image)
{
	return image->index[0][0] * 16 + image->index[0][1];
}

static bool are_equal(const struct nyancat_rom *a, const struct nyancat_rom *b)
{
	return a->image_count == b->image_count && a->image_ms == b->image_ms &&
	       memcmp(a->palette, b->palette, sizeof(a->palette)) == 0 &&
	       memcmp(a->images, b->images, (size_t)a->image_count * sizeof(*a->images)) == 0;
}

static void the_stock_rom_is_the_chips(void **state)
{
	const struct nyancat_rom *rom = &nyancat_stock_rom;

	assert_int_equal(rom->image_count, NYANCAT_STOCK_IMAGES);
	assert_int_equal(rom->image_ms, NYANCAT_STOCK_IMAGE_MS);
	assert_int_equal(crc32(0, (const uint8_t *)rom->images, 12 * IMAGE_CELLS), 0xa2adacb1);
}

static void what_is_written_loads_again(void **state)
{
	static const int counts[] = {NYANCAT_IMAGES_MAX, 1, 13};
	struct nyancat_rom *loaded;
	struct problem problem;

	for (size_t i = 0; i < COUNT_OF(counts); i++) {
		struct rom_buffer *buffer = random_buffer(i, counts[i]);

		assert_int_equal(file_pair_write(animation_files, "art", &buffer->rom, &problem),
				 0);
		assert_int_equal(animation_load(".", "art", &loaded, &problem), 0);
		assert_true(are_equal(loaded, &buffer->rom));
		animation_free(loaded);
		animation_free(&buffer->rom);
	}
	assert_int_equal(animation_load(".", "other", &loaded, &problem), -ENOENT);
	assert_non_null(strstr(problem.text, "./other"));
}

static void *write_in_turn(void *user)
{
	struct rom_buffer **buffers = user;
	struct problem problem;

	for (int turn = 1; turn < 20; turn++)
		file_pair_write(animation_files, "art", &buffers[turn % 2]->rom, &problem);
	return NULL;
}

static void a_reader_never_sees_a_mixed_pair(void **state)
{
	struct rom_buffer *buffers[] = {random_buffer(1, 1), random_buffer(2, 1)};
	struct nyancat_rom *loaded;
	struct problem problem;
	pthread_t writer;

	assert_int_equal(file_pair_write(animation_files, "art", &buffers[0]->rom, &problem), 0);
	assert_int_equal(pthread_create(&writer, NULL, write_in_turn, buffers), 0);
	while (pthread_tryjoin_np(writer, NULL) != 0) {
		/* Writers that never pause may outrun a reader, which then says so. */
		if (animation_load(".", "art", &loaded, &problem) < 0)
			continue;
		assert_true(are_equal(loaded, &buffers[0]->rom) ||
			    are_equal(loaded, &buffers[1]->rom));
		animation_free(loaded);
	}
	assert_int_equal(animation_load(".", "art", &loaded, &problem), 0);
	assert_true(are_equal(loaded, &buffers[1]->rom));
	animation_free(loaded);
	animation_free(&buffers[0]->rom);
	animation_free(&buffers[1]->rom);
}

static void any_delays_keep_their_order_and_their_pace(void **state)
{
	static struct timing timing;
	FILE *notes = fopen("/dev/null", "we");

	for (uint64_t round = 0, seed = 1; round < 200; round++) {
		int count = 1 + (int)random_below(&seed, round % 2 ? NYANCAT_IMAGES_MAX : 8),
		    image = 0;
		struct rom_buffer *buffer = random_buffer(round, count);
		const struct nyancat_rom *rom = &buffer->rom;
		double end_ms = 0;

		timing.frames = count;
		for (int frame = 0; frame < count; frame++)
			timing.delays_ms[frame] = 20 + random_below(&seed, round % 3 ? 400 : 20);
		timing_plan(&timing, 0, 0, notes);
		buffer->rom.image_count =
			timing_drop_frames(&timing, buffer->images, sizeof(*buffer->images));
		timing_repeat_frames(&timing, buffer);
		assert_in_range(rom->image_count, 1, NYANCAT_IMAGES_MAX);
		assert_in_range(rom->image_ms, NYANCAT_IMAGE_MS_MIN, NYANCAT_IMAGE_MS_MAX);
		for (int frame = 0; frame < count; frame++) {
			while (image < rom->image_count && number_of(&rom->images[image]) == frame)
				image++;
			end_ms += timing.delays_ms[frame];
			assert_true(fabs(image * rom->image_ms - end_ms) <= 1.5 * rom->image_ms ||
				    image == NYANCAT_IMAGES_MAX);
		}
		assert_int_equal(image, rom->image_count);
		/* Frame times are whole milliseconds, which shows in a very short loop. */
		assert_true(fabs(image * rom->image_ms - end_ms) <= fmax(end_ms / 100, 1));
		animation_free(&buffer->rom);
	}
	fclose(notes);
}

static void any_size_of_one_colour_fits_as_that_colour(void **state)
{
	static const struct rgba colour = {255, 100, 1, 255};
	static struct rgba_image image;

	for (uint64_t round = 0, seed = 1; round < 90; round++) {
		int width = round < 3 ? PICTURE_SIDE_MAX : 1 + (int)random_below(&seed, 200);
		int height = round < 3 ? 1 : 1 + (int)random_below(&seed, 200);
		struct rgba *pixels = calloc((size_t)width * (size_t)height, 4);
		struct bitmap frame = {pixels, (size_t)width, width, height};
		struct fit fit = fit_plan(&frame, 1, (enum fit_mode)(round % 3), 60);
		int coloured = 0;

		for (int pixel = 0; pixel < width * height; pixel++)
			pixels[pixel] = colour;
		fit_frame(&fit, &frame, &image);
		for (int cell = 0; cell < IMAGE_CELLS; cell++)
			coloured += memcmp(&image.cells[cell / 64][cell % 64], &colour, 4) == 0;
		assert_int_equal(coloured, fit.to.width * fit.to.height);
		assert_in_range(int_max(fit.to.width, fit.to.height), 31, NYANCAT_CELLS);
		assert_true(round % 3 != FIT_PAD || fit.to.y + fit.to.height <= 60);
		free(pixels);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_stock_rom_is_the_chips),
		cmocka_unit_test(what_is_written_loads_again),
		cmocka_unit_test(a_reader_never_sees_a_mixed_pair),
		cmocka_unit_test(any_delays_keep_their_order_and_their_pace),
		cmocka_unit_test(any_size_of_one_colour_fits_as_that_colour),
	};

	return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
