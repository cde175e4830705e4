#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/util.h"
#include "chips/lanes.h"
#include "chips/nyancat/nyancat.h"
#include "chips/raybox/frame.h"
#include "unit.h"
#include "video/painter.h"

enum {
	PADDING = 24,
	UNTOUCHED = 0xa5
};

/* A run of pictures in which each is, more often than not, a small change to the one before. */
static struct {
	uint64_t seed;
	unsigned kind;
	struct picture picture;
	struct raybox_frame raybox_frame;
	struct nyancat_frame nyancat_frame;
	struct raybox_registers registers;
	struct nyancat_image images[3];
	struct nyancat_rom rom;
	struct nyancat cat;
	struct canvas canvas;
	bool debug;
} film;

static uint32_t below(uint32_t limit)
{
	return random_below(&film.seed, limit);
}

static void next_raybox(void)
{
	if (below(8) == 0)
		film.registers.pov =
			raybox_pov_look(below(1600) / 100.0, below(1600) / 100.0, below(7), 1);
	if (below(8) == 0)
		film.registers.value[below(RAYBOX_REGISTERS)] = (uint8_t)below(64);
	film.registers.pov.player_x = (int16_t)(film.registers.pov.player_x + (int)below(3));
	film.debug ^= below(4) == 0;
	raybox_frame_steady(&film.raybox_frame, below(2), &raybox_stock_rom, &film.registers,
			    film.debug);
	film.picture = (struct picture){&raybox_frame_type, &film.raybox_frame, 0};
}

static void next_nyancat(void)
{
	for (int i = 0; i < 3; i++)
		film.images[below(3)].index[below(64)][below(64)] = (uint8_t)below(16);
	if (below(8) == 0)
		film.rom.palette[below(16)] = (uint8_t)below(64);
	film.cat.options.all_rows ^= below(8) == 0;
	nyancat_run_frame(&film.cat, &film.nyancat_frame);
	film.picture = (struct picture){&nyancat_frame_type, &film.nyancat_frame, 0};
}

static void next_picture(void)
{
	if (below(6) == 0)
		film.kind = below(3);
	if (film.kind == 0) {
		next_raybox();
	} else if (film.kind == 1) {
		next_nyancat();
	} else {
		film.canvas.colour[below(VGA_HEIGHT)][below(VGA_WIDTH)] ^= 1;
		film.picture = picture_of_canvas(&film.canvas, below(2), film.seed);
	}
}

static int start_film(void **state)
{
	film.registers = raybox_reset_registers;
	film.rom = (struct nyancat_rom){film.images, 3, 20, {0}};
	for (int i = 0; i < NYANCAT_COLOURS; i++)
		film.rom.palette[i] = (uint8_t)(1 + 4 * i);
	for (size_t i = 0; i < sizeof(struct nyancat_image); i++)
		((uint8_t *)film.images)[i] = (uint8_t)below(16);
	film.images[2] = film.images[1] = film.images[0];
	nyancat_reset(&film.cat, &film.rom, (struct chip_options){0});
	for (int i = 0; i < VGA_PIXELS; i++)
		((uint8_t *)film.canvas.colour)[i] = (uint8_t)below(64);
	return 0;
}

static size_t surface_bytes(const struct surface *surface)
{
	return surface->pitch * (size_t)surface->height;
}

static struct surface surface_like(struct surface surface)
{
	surface.pixels = malloc(surface_bytes(&surface));
	assert_non_null(surface.pixels);
	memset(surface.pixels, UNTOUCHED, surface_bytes(&surface));
	return surface;
}

static struct surface random_surface(void)
{
	static const int sizes[][2] = {{640, 480}, {640, 480}, {640, 480}, {480, 640}, {1024, 600},
				       {320, 240}, {81, 47},   {1, 1},     {3, 700},   {8192, 3}};
	const int *size = sizes[below(COUNT_OF(sizes))];
	struct surface surface = {.width = size[0], .height = size[1], .format = below(4)};

	surface.pitch = (size_t)surface.width * pixel_format_bytes(surface.format) + PADDING;
	while (!lanes_use(1 << below(7)))
		continue;
	return surface_like(surface);
}

static struct orientation random_orientation(void)
{
	return below(2) ? (struct orientation){0} : (struct orientation){(int)below(4), below(2)};
}

static uint32_t pixel_at(const struct surface *surface, int x, int y)
{
	const uint8_t *row = surface_row(surface, y);

	if (surface->format == PIXEL_COLOUR)
		return row[x];
	if (surface->format == PIXEL_RGB565)
		return ((const uint16_t *)(const void *)row)[x];
	return ((const uint32_t *)(const void *)row)[x];
}

static uint32_t expected_pixel(enum pixel_format format, uint8_t colour)
{
	uint32_t red = (colour & 3U) * 85, green = (colour >> 2 & 3U) * 85,
		 blue = (colour >> 4U) * 85;
	uint32_t pixels[] = {
		[PIXEL_COLOUR] = colour,
		[PIXEL_RGB565] = red >> 3 << 11 | green >> 2 << 5 | blue >> 3,
		[PIXEL_XRGB8888] = red << 16 | green << 8 | blue,
		[PIXEL_XBGR8888] = blue << 16 | green << 8 | red,
	};

	return pixels[format];
}

static uint8_t expected_colour(const struct canvas *plain, int turns, struct rect area, int x,
			       int y)
{
	if (x < area.x || x >= area.x + area.width || y < area.y || y >= area.y + area.height)
		return 0;

	int width = turns % 2 ? VGA_HEIGHT : VGA_WIDTH, height = turns % 2 ? VGA_WIDTH : VGA_HEIGHT;
	x = (2 * (x - area.x) + 1) * width / (2 * area.width);
	y = (2 * (y - area.y) + 1) * height / (2 * area.height);
	switch (turns) {
	case 0:
		return plain->colour[y][x];
	case 1:
		return plain->colour[VGA_HEIGHT - 1 - x][y];
	case 2:
		return plain->colour[VGA_HEIGHT - 1 - y][VGA_WIDTH - 1 - x];
	default:
		return plain->colour[x][VGA_WIDTH - 1 - y];
	}
}

static void every_pixel_is_the_nearest_and_padding_is_untouched(void **state)
{
	static struct canvas plain;

	for (int round = 0; round < 120; round++) {
		struct surface surface = random_surface();
		struct orientation orientation = random_orientation();

		next_picture();
		paint_canvas(&plain, &film.picture);
		paint(&surface, orientation, &film.picture);

		int turns = orientation_turns(orientation, &film.picture);
		struct rect area =
			orientation_fit(orientation, &film.picture, surface.width, surface.height);
		for (int y = 0; y < surface.height; y++) {
			const uint8_t *row = surface_row(&surface, y);

			for (int x = 0; x < surface.width; x++)
				if (pixel_at(&surface, x, y) !=
				    expected_pixel(surface.format,
						   expected_colour(&plain, turns, area, x, y)))
					fail_msg("round %d differs at %d, %d", round, x, y);
			for (size_t i = surface.pitch - PADDING; i < surface.pitch; i++)
				if (row[i] != UNTOUCHED)
					fail_msg("round %d wrote past row %d", round, y);
		}
		free(surface.pixels);
	}
}

static void assert_covers_the_changes(struct rect damage, const struct surface *old,
				      const struct surface *new)
{
	size_t size = pixel_format_bytes(old->format);

	for (int y = 0; y < old->height; y++) {
		const uint8_t *a = surface_row(old, y), *b = surface_row(new, y);
		bool inside = y >= damage.y && y < damage.y + damage.height;
		size_t from = inside ? (size_t)damage.x * size : 0;
		size_t to = inside ? from + (size_t)damage.width * size : 0;

		assert_int_equal(memcmp(a, b, from), 0);
		assert_int_equal(memcmp(a + to, b + to, old->pitch - to), 0);
	}
}

static void a_partial_repaint_equals_a_full_one(void **state)
{
	static struct painter painter;

	for (int round = 0; round < 60; round++) {
		struct surface full = random_surface();
		struct orientation orientation = random_orientation();

		painter = (struct painter){.surface = surface_like(full)};
		for (int frame = 0; frame < 15; frame++) {
			if (below(10) == 0)
				orientation = random_orientation();
			next_picture();
			paint(&full, orientation, &film.picture);
			assert_covers_the_changes(
				painter_damage(&painter, orientation, &film.picture),
				&painter.surface, &full);
			painter_draw(&painter, orientation, &film.picture);
			assert_int_equal(
				memcmp(painter.surface.pixels, full.pixels, surface_bytes(&full)),
				0);
			assert_true(rect_is_empty(
				painter_damage(&painter, orientation, &film.picture)));
		}
		free(painter.surface.pixels);
		free(full.pixels);
	}
}

static void upright_puts_the_floor_at_the_bottom_of_a_centred_picture(void **state)
{
	struct surface surface =
		surface_like((struct surface){NULL, 1920, 1920, 1080, PIXEL_COLOUR});
	struct orientation upright = {.upright = true};
	struct picture picture = {&raybox_frame_type, &film.raybox_frame, 0};

	raybox_frame_steady(&film.raybox_frame, RAYBOX_DESIGN, &raybox_stock_rom,
			    &raybox_reset_registers, false);
	paint(&surface, upright, &picture);

	struct rect area = orientation_fit(upright, &picture, 1920, 1080);
	assert_memory_equal(&area, (&(struct rect){555, 0, 810, 1080}), sizeof(area));
	assert_int_equal(pixel_at(&surface, 960, 0), raybox_reset_registers.value[RAYBOX_SKY]);
	assert_int_equal(pixel_at(&surface, 960, 1079), raybox_reset_registers.value[RAYBOX_FLOOR]);
	free(surface.pixels);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_pixel_is_the_nearest_and_padding_is_untouched),
		cmocka_unit_test(a_partial_repaint_equals_a_full_one),
		cmocka_unit_test(upright_puts_the_floor_at_the_bottom_of_a_centred_picture),
	};

	return cmocka_run_group_tests(tests, start_film, NULL);
}
