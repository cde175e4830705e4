#include "video/transform.h"

#include "pictures.h"
#include "video/painter.h"

static struct rect random_part(int width, int height)
{
	int x = (int)below((uint32_t)width), y = (int)below((uint32_t)height);

	if (below(3) == 0)
		return (struct rect){0, 0, width, height};
	return (struct rect){x, y, 1 + (int)below((uint32_t)(width - x)),
			     1 + (int)below((uint32_t)(height - y))};
}

static struct transform random_transform(const struct surface *surface)
{
	struct transform transform = {random_part(VGA_WIDTH, VGA_HEIGHT),
				      below(2) ? (int)below(4) : 3 * (int)below(2),
				      random_part(surface->width, surface->height)};
	struct rect unscaled = transform.area;

	unscaled.width = transform.turns % 2 ? transform.source.height : transform.source.width;
	unscaled.height = transform.turns % 2 ? transform.source.width : transform.source.height;
	if (below(3) && unscaled.x + unscaled.width <= surface->width &&
	    unscaled.y + unscaled.height <= surface->height)
		transform.area = unscaled;
	return transform;
}

static uint8_t expected_colour(const struct canvas *plain, struct transform transform, int x, int y)
{
	struct rect source = transform.source, area = transform.area;
	int width = transform.turns % 2 ? source.height : source.width;
	int height = transform.turns % 2 ? source.width : source.height;

	x = (2 * (x - area.x) + 1) * width / (2 * area.width);
	y = (2 * (y - area.y) + 1) * height / (2 * area.height);

	struct point from[] = {
		{x, y}, {y, width - 1 - x}, {width - 1 - x, height - 1 - y}, {height - 1 - y, x}};
	return plain
		->colour[source.y + from[transform.turns].y][source.x + from[transform.turns].x];
}

static bool is_in(struct rect rect, int x, int y)
{
	return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* Within `drawn` the surface shows `plain`. Elsewhere, padding included, it is untouched. */
static void assert_shows(const struct surface *surface, struct rect drawn,
			 const struct canvas *plain, struct transform transform)
{
	size_t size = pixel_format_bytes(surface->format);
	uint32_t untouched = UNTOUCHED * 0x01010101U >> (32 - 8 * size);

	for (int y = 0; y < surface->height; y++)
		for (int x = 0; x < (int)(surface->pitch / size); x++)
			if (pixel_at(surface, x, y) !=
			    (is_in(drawn, x, y)
				     ? expected_pixel(surface->format,
						      expected_colour(plain, transform, x, y))
				     : untouched))
				fail_msg("%d, %d differs: kind %u, %d lanes, format %d, %d turns",
					 x, y, subject.kind, lanes_width, surface->format,
					 transform.turns);
}

static struct canvas plain;

static void any_part_goes_to_any_rectangle_and_no_further(void **state)
{
	for (int round = 0; round < 400; round++) {
		struct surface surface = random_surface();
		struct transform transform = random_transform(&surface);
		struct rect region =
			below(2) ? transform.area : random_part(surface.width, surface.height);

		next_picture();
		paint_canvas(&plain, &subject.picture);
		transform_draw(transform, &subject.picture, &surface, region);
		assert_shows(&surface, rect_intersection(region, transform.area), &plain,
			     transform);
		free(surface.pixels);
	}
}

static void an_update_leaves_what_a_full_drawing_would(void **state)
{
	static struct chip_frame kept;

	for (int round = 0; round < 300; round++) {
		struct surface surface = random_surface();
		struct transform transform = random_transform(&surface);

		next_picture();
		transform_draw(transform, &subject.picture, &surface, transform.area);

		struct picture before = {subject.picture.type, &kept, subject.picture.generation};
		memcpy(&kept, subject.picture.frame, before.type->size);
		next_picture();
		if (subject.picture.type == before.type) {
			transform_update(transform, &before, &subject.picture, &surface);
			paint_canvas(&plain, &subject.picture);
			assert_shows(&surface, transform.area, &plain, transform);
		}
		free(surface.pixels);
	}
}

static void fills_and_copies_keep_to_their_rectangles(void **state)
{
	struct surface colours = canvas_surface(&plain);

	for (int round = 0; round < 60; round++) {
		struct surface surface = random_surface();
		struct rect area =
			random_part(int_min(surface.width, 600), int_min(surface.height, 400));
		struct rect part = {(int)below(40), (int)below(80), area.width, area.height};
		uint8_t colour = (uint8_t)below(VGA_COLOURS);

		if (round % 2) {
			plain = subject.canvas;
			surface_copy(&surface, (struct point){area.x, area.y}, &colours, part);
		} else {
			memset(&plain, colour, sizeof(plain));
			surface_fill(&surface, area, colour);
		}
		assert_shows(&surface, area, &plain, (struct transform){part, 0, area});
		free(surface.pixels);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_part_goes_to_any_rectangle_and_no_further),
		cmocka_unit_test(an_update_leaves_what_a_full_drawing_would),
		cmocka_unit_test(fills_and_copies_keep_to_their_rectangles),
	};

	return cmocka_run_group_tests(tests, start_film, NULL);
}
