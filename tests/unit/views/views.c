#include <stdlib.h>
#include <string.h>

#include "art/animation.h"
#include "base/random.h"
#include "chips/raybox/rom.h"
#include "subjects.h"
#include "unit.h"
#include "video/painter.h"
#include "video/views/beam_view.h"
#include "video/views/compare.h"
#include "video/views/font.h"
#include "video/views/map_view.h"

enum {
	UNDRAWN = 0xff
};

static struct canvas canvas, other;
static struct probe probe;
static struct raybox raybox;
static struct nyancat nyancat;

static void wipe(void)
{
	memset(&canvas, UNDRAWN, sizeof(canvas));
}

static int count(struct rect rect, uint8_t colour)
{
	int found = 0;

	for (int y = rect.y; y < rect.y + rect.height; y++)
		for (int x = rect.x; x < rect.x + rect.width; x++)
			found += canvas.colour[y][x] == colour;
	return found;
}

static void every_letter_has_its_own_shape(void **state)
{
	static uint8_t shapes[128][FONT_HEIGHT][FONT_ADVANCE];

	for (int letter = ' '; letter <= '~'; letter++) {
		draw_fill(&canvas, (struct rect){0, 0, FONT_ADVANCE, FONT_HEIGHT}, 0);
		font_print(&canvas, 0, 0, (struct font_style){1, 1, FONT_LEFT}, "%c", letter);
		for (int y = 0; y < FONT_HEIGHT; y++)
			memcpy(shapes[letter][y], canvas.colour[y], FONT_ADVANCE);
		for (int before = ' '; before < letter; before++)
			assert_memory_not_equal(shapes[letter], shapes[before], sizeof(shapes[0]));
	}
}

static void nothing_wraps_round_an_edge(void **state)
{
	wipe();
	font_print(&canvas, 600, 100, (struct font_style){1, 3, FONT_LEFT}, "MMMM\xff");
	font_print(&canvas, 100, 475, (struct font_style){1, 1, FONT_LEFT}, "M");
	draw_frame(&canvas, (struct rect){630, 470, 50, 50}, 1);
	draw_line(&canvas, VGA_RECT, (struct point){620, 0}, (struct point){900, 20}, 1);
	assert_int_equal(count((struct rect){0, 0, 600, VGA_HEIGHT}, 1), 0);
	assert_true(count(VGA_RECT, 1) > 0);
}

static void assert_half_shows(int left, const struct picture *picture)
{
	struct surface surface = canvas_part(&other, (struct rect){0, 0, 315, 420});

	paint(&surface, (struct orientation){.upright = true}, picture);
	for (int y = 0; y < surface.height; y++)
		assert_memory_equal(&canvas.colour[60 + y][left], other.colour[y], 315);
}

static void compare_shows_each_variant_under_its_label(void **state)
{
	static struct raybox_frame frames[2];
	struct picture design = {&raybox_frame_type, &frames[0], 0},
		       silicon = {&raybox_frame_type, &frames[1], 0};

	raybox_frame_steady(&frames[0], RAYBOX_DESIGN, &raybox_stock_rom, &raybox_reset_registers,
			    false);
	raybox_frame_steady(&frames[1], RAYBOX_SILICON, &raybox_stock_rom, &raybox_reset_registers,
			    false);
	wipe();
	compare_draw(&canvas, &design, &silicon);
	assert_int_equal(count(VGA_RECT, UNDRAWN), 0);
	assert_half_shows(0, &design);
	assert_half_shows(325, &silicon);
	assert_true(count((struct rect){0, 0, 315, 32}, INK_GREEN) > 1000);
	assert_true(count((struct rect){325, 0, 315, 32}, INK_ORANGE) > 1000);
}

static void the_map_is_the_maze_with_the_player_on_it(void **state)
{
	const int left = 504, top = 344, cell = 8;

	wipe();
	raybox_subject(&raybox, RAYBOX_DESIGN);
	raybox.registers.pov = raybox_pov_look(16 + 5.5, 9.5, 1.5708, 1);
	map_view_overlay(&canvas, &raybox, false);
	assert_int_equal(count(VGA_RECT, UNDRAWN), VGA_PIXELS - 130 * 130);
	for (int y = 0; y < RAYBOX_MAP_SIZE; y++)
		for (int x = 0; x < RAYBOX_MAP_SIZE; x++)
			if (abs(x - 6) > 1 || abs(y - 9) > 1)
				assert_int_equal(
					canvas.colour[top + y * cell + 4][left + x * cell + 4],
					map_view_wall_colour(
						raybox_map_cell(&raybox_stock_rom, x, y)));
	assert_int_equal(canvas.colour[top + 9 * cell + 4][left + 5 * cell + 4], INK_WHITE);
	assert_int_equal(canvas.colour[top + 9 * cell + 4][left + 6 * cell + 4], INK_YELLOW);
}

static void a_sideways_map_stands_up_with_its_picture(void **state)
{
	static uint8_t upright[VGA_WIDTH][VGA_HEIGHT];
	struct surface surface = {upright, VGA_HEIGHT, VGA_HEIGHT, VGA_WIDTH, PIXEL_COLOUR};
	struct picture picture = picture_of_canvas(&other, true, 0);

	raybox_subject(&raybox, RAYBOX_DESIGN);
	map_view_overlay(&canvas, &raybox, false);
	map_view_overlay(&other, &raybox, true);
	paint(&surface, (struct orientation){.upright = true}, &picture);
	for (int y = 0; y < 128; y++)
		assert_memory_equal(&upright[8 + y][344], &canvas.colour[344 + y][504], 128);
}

/* Not by the counters alone: the raster or the pins must show it, if anything is there to move. */
static void a_step_of_one_clock_shows(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_DESIGN);

	probe_start(&probe, &subject);
	probe_run(&probe, &subject, 200 * RAYBOX_LINE_CLOCKS + 300);
	for (int i = 0; i < 8; i++) {
		int changed = 0;

		beam_view_draw(&other, &probe, 0);
		probe_run(&probe, &subject, 1);
		beam_view_draw(&canvas, &probe, 0);
		for (int y = 345; y < VGA_HEIGHT; y++)
			changed += memcmp(canvas.colour[y], other.colour[y], 430) != 0;
		assert_true(changed >= 32);
	}
}

static void fresh_lines_are_bright_and_old_ones_dim(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_DESIGN);

	probe_start(&probe, &subject);
	probe_run(&probe, &subject, 240 * RAYBOX_LINE_CLOCKS + 700);
	beam_view_draw(&canvas, &probe, 0);
	/* The floor, which is light grey. */
	assert_int_equal(count((struct rect){10, 50, 100, 100}, INK_GREY), 100 * 100);
	assert_int_equal(count((struct rect){10, 170, 100, 100}, INK_DARK), 100 * 100);
	assert_int_equal(canvas.colour[42 + 120][6 + 350], INK_WHITE);
}

/* Wild views send rays far off the map. The sanitizers watch the rest. */
static void any_state_draws_every_pixel_as_a_colour(void **state)
{
	struct beam_subject subjects[] = {raybox_subject(&raybox, RAYBOX_SILICON),
					  nyancat_subject(&nyancat, &nyancat_stock_rom)};
	uint64_t seed = 11;

	for (int round = 0; round < 60; round++) {
		uint8_t word[RAYBOX_POV_BYTES], seen = 0;

		for (size_t i = 0; i < sizeof(word); i++)
			word[i] = (uint8_t)random_next(&seed);
		raybox.registers.pov = raybox_pov_unpack(word);
		probe_start(&probe, &subjects[round % 2]);
		probe_run(&probe, &subjects[round % 2], random_below(&seed, NYANCAT_FRAME_CLOCKS));
		wipe();
		beam_view_draw(&canvas, &probe, random_below(&seed, 1U << round % 26));
		map_view_overlay(&canvas, &raybox, round % 4 < 2);
		for (int y = 0; y < VGA_HEIGHT; y++)
			for (int x = 0; x < VGA_WIDTH; x++)
				seen |= canvas.colour[y][x];
		assert_true(seen < VGA_COLOURS);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_letter_has_its_own_shape),
		cmocka_unit_test(nothing_wraps_round_an_edge),
		cmocka_unit_test(compare_shows_each_variant_under_its_label),
		cmocka_unit_test(the_map_is_the_maze_with_the_player_on_it),
		cmocka_unit_test(a_sideways_map_stands_up_with_its_picture),
		cmocka_unit_test(a_step_of_one_clock_shows),
		cmocka_unit_test(fresh_lines_are_bright_and_old_ones_dim),
		cmocka_unit_test(any_state_draws_every_pixel_as_a_colour),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
