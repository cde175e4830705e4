#include "video/painter.h"

#include "pictures.h"

static struct orientation random_orientation(void)
{
	return below(2) ? (struct orientation){0} : (struct orientation){(int)below(4), below(2)};
}

static struct transform place_of(struct orientation orientation, const struct picture *picture,
				 const struct surface *surface)
{
	struct layout layout = layout_of_picture(picture, orientation.upright);

	return layout_place(&layout, layout.tiles[0].transform, orientation.quarter_turns,
			    surface->width, surface->height);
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
		paint_canvas(&plain, &subject.picture);
		paint(&surface, orientation, &subject.picture);

		struct transform place = place_of(orientation, &subject.picture, &surface);
		int turns = place.turns;
		struct rect area = place.area;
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

static uint8_t drawn[700][900];
static struct drawing drawing = {.surface = {drawn, 900, 900, 700, PIXEL_COLOUR}};

static struct rect random_part(int width, int height)
{
	int x = (int)below((uint32_t)width), y = (int)below((uint32_t)height);

	return (struct rect){x, y, 1 + (int)below((uint32_t)(width - x)),
			     1 + (int)below((uint32_t)(height - y))};
}

/* Now and then, more often than a drawing keeps a record of. */
static void scribble(void)
{
	for (uint32_t left = below(8) ? below(3) : DRAWING_RECORD + 1; left > 0; left--) {
		struct rect part = random_part(900, 700);

		part.height = int_min(part.height, 40);
		surface_fill(&drawing.surface, part, (uint8_t)below(64));
		drawing_touch(&drawing, part);
	}
}

/* One whole picture, or tiles that overlap. */
static struct layout random_layout(void)
{
	struct layout layout = layout_of_picture(&subject.picture, below(2));

	if (below(3) == 0)
		return layout;
	layout.count = 0;
	layout.averages = below(4) == 0;
	for (uint32_t left = 1 + below(4); left > 0; left--)
		layout_add(&layout,
			   (struct tile){{random_part(VGA_WIDTH, VGA_HEIGHT), (int)below(4),
					  random_part(layout.width, layout.height)},
					 .drawing = left > LAYOUT_PICTURES_MAX || below(2)
							    ? &drawing
							    : NULL});
	return layout;
}

static void a_partial_repaint_equals_a_full_one(void **state)
{
	static struct painter painter;

	for (int round = 0; round < 60; round++) {
		struct surface full = random_surface();
		struct layout layout = {0};
		int turns = 0, tiles = 0;

		painter = (struct painter){.surface = surface_like(full)};
		for (int frame = 0; frame < 15; frame++) {
			next_picture();
			scribble();
			if (frame == 0 || below(10) == 0) {
				layout = random_layout();
				turns = below(2) ? 0 : (int)below(4);
				tiles = layout.count;
			}
			/* Overlays come and go. */
			if (below(3) == 0 && tiles > 0)
				layout.count = 1 + (int)below((uint32_t)tiles);
			for (int i = 0; i < layout.count; i++)
				if (!layout.tiles[i].drawing)
					layout.tiles[i].picture = subject.picture;
			paint_layout(&full, turns, &layout);
			assert_covers_the_changes(painter_damage(&painter, turns, &layout),
						  &painter.surface, &full);
			painter_draw(&painter, turns, &layout);
			assert_int_equal(
				memcmp(painter.surface.pixels, full.pixels, surface_bytes(&full)),
				0);
			assert_true(rect_is_empty(painter_damage(&painter, turns, &layout)));
		}
		free(painter.surface.pixels);
		free(full.pixels);
	}
}

static void a_drawing_is_turned_and_scaled_as_a_picture_is(void **state)
{
	struct drawing same = {.surface = canvas_surface(&subject.canvas)};
	struct picture picture = picture_of_canvas(&subject.canvas, false, 0);

	for (int round = 0; round < 60; round++) {
		struct surface a = random_surface(), b = surface_like(a);
		struct layout layout = layout_of_picture(&picture, false);
		int turns = (int)below(4);

		layout.tiles[0].transform.source = random_part(VGA_WIDTH, VGA_HEIGHT);
		paint_layout(&a, turns, &layout);
		layout.tiles[0].drawing = &same;
		paint_layout(&b, turns, &layout);
		assert_int_equal(memcmp(a.pixels, b.pixels, surface_bytes(&a)), 0);
		free(a.pixels);
		free(b.pixels);
	}
}

static void averaging_drops_no_row(void **state)
{
	static struct canvas canvas;
	static uint8_t small[240][320];
	struct surface surface = {small, 320, 320, 240, PIXEL_COLOUR};
	struct picture picture = picture_of_canvas(&canvas, false, 0);
	struct layout layout = layout_of_picture(&picture, false);

	layout.averages = true;
	for (int y = 100; y < 104; y++) {
		memset(&canvas, 0, sizeof(canvas));
		memset(canvas.colour[y], 0x3f, VGA_WIDTH);
		paint_layout(&surface, 0, &layout);
		assert_int_equal(small[y / 2][7], 0x2a);
	}
}

static void upright_puts_the_floor_at_the_bottom_of_a_centred_picture(void **state)
{
	struct surface surface =
		surface_like((struct surface){NULL, 1920, 1920, 1080, PIXEL_COLOUR});
	struct orientation upright = {.upright = true};
	struct picture picture = {&raybox_frame_type, &subject.raybox_frame, 0};

	raybox_frame_steady(&subject.raybox_frame, RAYBOX_DESIGN, &raybox_stock_rom,
			    &raybox_reset_registers, false);
	paint(&surface, upright, &picture);

	struct rect area = place_of(upright, &picture, &surface).area;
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
		cmocka_unit_test(a_drawing_is_turned_and_scaled_as_a_picture_is),
		cmocka_unit_test(averaging_drops_no_row),
		cmocka_unit_test(upright_puts_the_floor_at_the_bottom_of_a_centred_picture),
	};

	return cmocka_run_group_tests(tests, start_film, NULL);
}
