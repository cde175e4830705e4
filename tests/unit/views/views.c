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
#include "video/views/map_view.h"
#include "video/views/text.h"

enum {
	UNDRAWN = 0xff
};

static struct canvas canvas, other;
static struct drawing drawing, other_drawing;
static struct font *font;
static struct probe probe;
static struct raybox raybox;
static struct nyancat nyancat;

static void wipe(void)
{
	memset(&canvas, UNDRAWN, sizeof(canvas));
}

static void randomise_view(uint64_t *seed)
{
	uint8_t word[RAYBOX_POV_BYTES];

	for (size_t i = 0; i < sizeof(word); i++)
		word[i] = (uint8_t)random_next(seed);
	raybox.registers.pov = raybox_pov_unpack(word);
}

static int count(struct rect rect, uint8_t colour)
{
	int found = 0;

	for (int y = rect.y; y < rect.y + rect.height; y++)
		for (int x = rect.x; x < rect.x + rect.width; x++)
			found += canvas.colour[y][x] == colour;
	return found;
}

static void nothing_is_drawn_outside_the_clip(void **state)
{
	struct rect clip = {600, 100, 40, 380};

	wipe();
	draw_begin(&drawing, (struct rect){600, 100, 100, 400});
	text_draw(&drawing, 580, 90, (struct text_style){{font, 40, true}, 1, TEXT_LEFT},
		  "MMMM\xff");
	text_draw(&drawing, 610, 475, (struct text_style){{font, 12, false}, 1, TEXT_LEFT}, "M");
	draw_frame(&drawing, (struct rect){630, 470, 50, 50}, 1);
	draw_line(&drawing, VGA_RECT, (struct point){520, 110}, (struct point){900, 120}, 1);
	assert_int_equal(count(VGA_RECT, UNDRAWN), VGA_PIXELS - rect_pixels(clip));
	assert_true(count(clip, 1) > 200);
}

static void assert_half_shows(int left, const struct picture *picture)
{
	struct surface surface = {&other, VGA_WIDTH, 315, 420, PIXEL_COLOUR};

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
	compare_draw_labels(&drawing, font);
	compare_draw_views(&drawing.surface, &design, &silicon);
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
	little_map_draw(&(struct little_map){.view = {&drawing, {left, top}, .cell_size = cell}},
			&raybox, 0);
	assert_int_equal(count(VGA_RECT, UNDRAWN), VGA_PIXELS - 130 * 130);
	for (int y = 0; y < RAYBOX_MAP_SIZE; y++)
		for (int x = 0; x < RAYBOX_MAP_SIZE; x++)
			if (abs(x - 6) > 1 || abs(y - 9) > 1)
				assert_int_equal(
					canvas.colour[top + y * cell + 4][left + x * cell + 4],
					map_view_wall_colour(
						raybox_map_cell(&raybox_stock_rom, x, y)));
	assert_int_equal(canvas.colour[top + 9 * cell + 4][left + 5 * cell + 4], INK_WHITE);
	assert_int_equal(canvas.colour[top + 9 * cell + 4][left + 6 * cell + 4], INK(2, 2, 0));
}

static void a_moved_player_leaves_no_trace(void **state)
{
	uint64_t seed = 5;

	raybox_subject(&raybox, RAYBOX_DESIGN);
	for (int cell = 4; cell < 28; cell += 3) {
		struct little_map moving = {.view = {&drawing, {9, 9}, .cell_size = cell}};

		wipe();
		memset(&other, UNDRAWN, sizeof(other));
		for (int round = 0; round < 30; round++) {
			struct little_map fresh = {
				.view = {&other_drawing, {9, 9}, .cell_size = cell}};

			randomise_view(&seed);
			little_map_draw(&moving, &raybox, 0);
			little_map_draw(&fresh, &raybox, 0);
			assert_int_equal(memcmp(&canvas, &other, sizeof(canvas)), 0);
		}
	}
}

static void draw_afresh(struct drawing *on, uint32_t speed)
{
	beam_view_draw(&(struct beam_view){on, .font = font}, &probe, speed);
}

static void an_updated_beam_view_equals_a_fresh_one(void **state)
{
	struct beam_subject subjects[] = {raybox_subject(&raybox, RAYBOX_SILICON),
					  nyancat_subject(&nyancat, &nyancat_stock_rom)};
	uint64_t seed = 3;

	for (size_t i = 0; i < COUNT_OF(subjects); i++) {
		struct beam_view view = {&drawing, .font = font};
		uint32_t frame = vga_frame_clocks(subjects[i].chip->timing);

		probe_start(&probe, &subjects[i]);
		for (int round = 0; round < 300; round++) {
			uint32_t speed = random_below(&seed, 3) * 5000;
			uint32_t clocks = random_below(&seed, 1U << round % 17);

			randomise_view(&seed);
			clocks = round % 29 ? clocks : frame - clocks % 3 * 400;
			probe_run(&probe, &subjects[i], round % 7 ? clocks : -(int64_t)clocks);
			beam_view_draw(&view, &probe, speed);
			draw_afresh(&other_drawing, speed);
			if (memcmp(&canvas, &other, sizeof(canvas)) != 0)
				fail_msg("subject %zu differs in round %d", i, round);
		}
	}
}

/* Vsync clears the tracer's column in the middle of a line. */
static void the_panel_is_redrawn_as_vsync_begins(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_SILICON);
	struct beam_view view = {&drawing, .font = font};

	probe_start(&probe, &subject);
	probe_run(&probe, &subject, raybox_timing.vertical.sync_start * RAYBOX_LINE_CLOCKS - 1);
	for (int i = 0; i < 5; i++) {
		beam_view_draw(&view, &probe, 0);
		draw_afresh(&other_drawing, 0);
		assert_true(memcmp(&canvas, &other, sizeof(canvas)) == 0);
		probe_run(&probe, &subject, 1);
	}
}

/* Not by the counters alone: the raster or the pins must show it, if anything is there to move. */
static void a_step_of_one_clock_shows(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_DESIGN);

	probe_start(&probe, &subject);
	probe_run(&probe, &subject, 200 * RAYBOX_LINE_CLOCKS + 300);
	for (int i = 0; i < 8; i++) {
		int changed = 0;

		draw_afresh(&other_drawing, 0);
		probe_run(&probe, &subject, 1);
		draw_afresh(&drawing, 0);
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
	draw_afresh(&drawing, 0);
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
		uint8_t seen = 0;

		randomise_view(&seed);
		probe_start(&probe, &subjects[round % 2]);
		probe_run(&probe, &subjects[round % 2], random_below(&seed, NYANCAT_FRAME_CLOCKS));
		wipe();
		draw_afresh(&drawing, random_below(&seed, 1U << round % 26));
		for (int y = 0; y < VGA_HEIGHT; y++)
			for (int x = 0; x < VGA_WIDTH; x++)
				seen |= canvas.colour[y][x];
		assert_true(seen < VGA_COLOURS);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nothing_is_drawn_outside_the_clip),
		cmocka_unit_test(compare_shows_each_variant_under_its_label),
		cmocka_unit_test(the_map_is_the_maze_with_the_player_on_it),
		cmocka_unit_test(a_moved_player_leaves_no_trace),
		cmocka_unit_test(an_updated_beam_view_equals_a_fresh_one),
		cmocka_unit_test(the_panel_is_redrawn_as_vsync_begins),
		cmocka_unit_test(a_step_of_one_clock_shows),
		cmocka_unit_test(fresh_lines_are_bright_and_old_ones_dim),
		cmocka_unit_test(any_state_draws_every_pixel_as_a_colour),
	};

	struct problem problem;

	if (font_open(NULL, &font, &problem) < 0)
		return 1;
	drawing.surface = canvas_surface(&canvas);
	other_drawing.surface = canvas_surface(&other);

	int failures = cmocka_run_group_tests(tests, NULL, NULL);
	font_free(font);
	return failures;
}
