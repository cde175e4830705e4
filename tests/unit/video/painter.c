#include "video/painter.h"

#include "pictures.h"

static struct orientation random_orientation(void)
{
	return below(2) ? (struct orientation){0} : (struct orientation){(int)below(4), below(2)};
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
