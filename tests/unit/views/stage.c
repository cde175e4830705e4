/* The one way from a scene to pixels, with a third chip that the programs know nothing of. */
#include "scene/compositor.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "chips/nyancat/nyancat.h"
#include "unit.h"
#include "video/files/vcd_file.h"
#include "video/painter.h"

/* What its folder would hold: a chip whose colour is its line plus its frame, plus the ROM. */

enum {
	TOY_LINE = 700,
	TOY_FRAME = TOY_LINE * 500,
	TOY_HSYNC = 1 << 6,
	TOY_VSYNC = 1 << 7,
};

struct toy {
	const int *rom;
	uint64_t clock;
};

static int toy_first_colour(const struct toy *toy)
{
	return *toy->rom + (int)(toy->clock / TOY_FRAME);
}

static void toy_load(void *state, const void *rom, struct chip_options options)
{
	((struct toy *)state)->rom = rom;
}

static void toy_reset(void *state)
{
	((struct toy *)state)->clock = 0;
}

static void toy_run(void *state, uint32_t inputs, uint64_t clocks)
{
	((struct toy *)state)->clock += clocks;
}

static struct point toy_beam(const void *state)
{
	int clock = (int)(((const struct toy *)state)->clock % TOY_FRAME);

	return (struct point){clock % TOY_LINE, clock / TOY_LINE};
}

static void toy_record(void *state, uint32_t inputs, size_t clocks, uint16_t *outputs)
{
	for (size_t i = 0; i < clocks; i++, toy_run(state, inputs, 1)) {
		struct point beam = toy_beam(state);
		bool visible = beam.x < VGA_WIDTH && beam.y < VGA_HEIGHT;

		outputs[i] = (uint16_t)((visible ? (toy_first_colour(state) + beam.y) % VGA_COLOURS
						 : 0) |
					(beam.x / 20 == 33 ? 0 : TOY_HSYNC) |
					(beam.y == 490 ? 0 : TOY_VSYNC));
	}
}

static void toy_run_frame(void *state, uint32_t inputs, void *frame)
{
	*(int *)frame = toy_first_colour(state);
	toy_run(state, inputs, TOY_FRAME);
}

static void toy_paint(const void *frame, const void *before, struct point corner, struct rows rows)
{
	for (int y = 0; y < rows.height; y++) {
		struct rows row = rows_part(rows, (struct rect){0, y, rows.width, 1});

		LANES_CALL(rows_fill, &row,
			   (uint8_t)((*(const int *)frame + corner.y + y) % VGA_COLOURS));
	}
}

static const struct chip toy_chip = {
	.name = "toy",
	.title = "A toy",
	.timing = &(
		const struct vga_timing){21000000, {640, 660, 680, TOY_LINE}, {480, 490, 491, 500}},
	.state_size = sizeof(struct toy),
	.frame = &(const struct frame_type){.size = sizeof(int), .paint = toy_paint},
	.output_count = 8,
	.pin_count = 8,
	.pins = (const struct pin[]){{"r1", 2},
				     {"r0", 1},
				     {"g1", 8},
				     {"g0", 4},
				     {"b1", 32},
				     {"b0", 16},
				     {"hs", TOY_HSYNC},
				     {"vs", TOY_VSYNC}},
	.load = toy_load,
	.reset = toy_reset,
	.run = toy_run,
	.record = toy_record,
	.run_frame = toy_run_frame,
	.beam = toy_beam,
};

/* And its row of the table of scenes. */
static const int toy_rom = 5;
static const struct scene_type toy_scene = {.name = "toy", .chip = &toy_chip, .rom = &toy_rom};

static struct stage stage;

static int start(void **state)
{
	stage_finish(&stage);
	stage_finish(&stage);
	memset(&stage, 0, sizeof(stage));
	stage_init(&stage);
	stage_set_scene(&stage, (struct scene){&toy_scene, {"toy"}, &toy_rom, NULL},
			(struct chip_options){0});
	return 0;
}

static void a_third_chip_is_painted_turned_and_scaled(void **state)
{
	static uint8_t pixels[2 * VGA_WIDTH][2 * VGA_HEIGHT];
	static struct painter painter = {.surface = {pixels, sizeof(pixels[0]), 2 * VGA_HEIGHT,
						     2 * VGA_WIDTH, PIXEL_COLOUR}};

	stage_skip(&stage, RAYBOX_INPUTS_IDLE, 10);
	for (int frame = 10; frame < 13; frame++) {
		stage_run(&stage, RAYBOX_INPUTS_IDLE, 0);

		struct picture picture = stage_picture(&stage);
		struct layout layout = layout_of_picture(&picture, false);
		painter_draw(&painter, 3, &layout);
		for (int line = 0; line < VGA_HEIGHT; line++)
			assert_int_equal(pixels[777][2 * line + 1],
					 (toy_rom + frame + line) % VGA_COLOURS);
	}
}

static void a_third_chip_has_a_place_in_the_exhibit(void **state)
{
	static struct compositor compositor;
	struct screen_setup setup = {.is_exhibit = true, .width = 800, .height = 640};

	stage_run(&stage, RAYBOX_INPUTS_IDLE, 0);

	struct layout layout = compositor_layout(&compositor, &stage, &setup);
	assert_int_equal(layout.count, 2);
	assert_memory_equal(&layout.tiles[0].transform.source, &VGA_RECT, sizeof(struct rect));
	assert_string_equal(compositor.exhibit.placard.words.title, "toy");
	compositor_finish(&compositor);
}

static void a_third_chip_has_a_beam_view(void **state)
{
	beam_take(&stage.beam,
		  &(struct beam_command){BEAM_STEP_CLOCKS, .amount = 100 * TOY_LINE + 665});
	stage_run(&stage, RAYBOX_INPUTS_IDLE, 0);

	json_t *report = beam_report(&stage.beam);
	assert_string_equal(json_string_value(json_object_get(report, "horizontal")), "sync pulse");
	assert_int_equal(json_integer_value(json_object_get(json_object_get(report, "pins"), "hs")),
			 0);
	json_decref(report);
	/* Line 40 is on the raster at half size. */
	assert_int_equal(stage_screenshot(&stage)->colour[42 + 20][100], toy_rom + 40);
}

static void a_third_chip_has_a_waveform(void **state)
{
	char path[] = "/tmp/toy-XXXXXX", text[1024] = "";
	uint16_t outputs[TOY_LINE];
	struct vcd_options options = {.no_clock = true, .internals = true}; /* it has none */
	struct vcd_file *vcd;
	struct problem problem;

	close(mkstemp(path));
	assert_int_equal(
		vcd_file_open(path, &toy_chip, stage_chip_state(&stage), options, &vcd, &problem),
		0);
	toy_chip.record(stage_chip_state(&stage), 0, TOY_LINE, outputs);
	assert_int_equal(vcd_file_add(vcd, 0, outputs, TOY_LINE, &problem), 0);
	assert_int_equal(vcd_file_commit(vcd, &problem), 0);
	vcd_file_destroy(vcd);

	FILE *file = fopen(path, "r");
	assert_true(fread(text, 1, sizeof(text) - 1, file) > 0);
	fclose(file);
	unlink(path);
	assert_non_null(strstr(text, "$var wire 1 g hs $end"));
	assert_non_null(strstr(text, "#31429\n0g\n")); /* clock 660 at 21 MHz */
}

static void the_hidden_ray_caster_is_where_every_frame_would_leave_it(void **state)
{
	struct raybox plain = stage.raybox;
	struct raybox_registers registers = raybox_reset_registers;

	/* It has time to settle before each write, and before its pins make it drift. */
	for (int frame = 0; frame < 60; frame++) {
		struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

		inputs.ui_in |= frame % 20 >= 17 ? RAYBOX_UI_INC_PX : 0;
		if (frame % 20 == 8) {
			registers.pov.player_y += 7;
			raybox_write_registers(&plain, &registers);
			raybox_write_registers(&stage.raybox, &registers);
		}
		raybox_run_frame(&plain, inputs, NULL);
		stage_run(&stage, inputs, 0);
		assert_true(raybox_pov_equal(&plain.registers.pov, &stage.raybox.registers.pov));
		assert_int_equal(plain.column.dist, stage.raybox.column.dist);
	}
}

static int unloaded;

static void wipe_rom(void *rom)
{
	memset(rom, 0, sizeof(struct nyancat_rom));
	unloaded++;
}

/* A screenshot may come between a change of scene and its first frame. */
static void a_rom_lasts_for_as_long_as_it_shows(void **state)
{
	static const struct scene_type type = {
		.chip = &nyancat_chip, .panel = &nyancat_panel, .unload = wipe_rom};
	static struct nyancat_image image = {.index[30][30] = 1};
	static struct canvas before;
	struct nyancat_rom shown = {&image, 1, NYANCAT_STOCK_IMAGE_MS, {0, 0x30}}, unseen = shown;

	stage_set_scene(&stage, (struct scene){&type, {"shown"}, &shown, &shown},
			(struct chip_options){0});
	beam_take(&stage.beam, &(struct beam_command){BEAM_STEP_LINES, .amount = 100});
	stage_run(&stage, RAYBOX_INPUTS_IDLE, 0);
	before = *stage_screenshot(&stage);
	stage_set_scene(&stage, (struct scene){&type, {"unseen"}, &unseen, &unseen},
			(struct chip_options){0});
	stage_set_scene(&stage, scene_default(), (struct chip_options){0});
	assert_int_equal(unloaded, 1);
	assert_memory_equal(&before, stage_screenshot(&stage), sizeof(before));
	stage_run(&stage, RAYBOX_INPUTS_IDLE, 0);
	assert_int_equal(unloaded, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_third_chip_is_painted_turned_and_scaled, start),
		cmocka_unit_test_setup(a_third_chip_has_a_place_in_the_exhibit, start),
		cmocka_unit_test_setup(a_third_chip_has_a_beam_view, start),
		cmocka_unit_test_setup(a_third_chip_has_a_waveform, start),
		cmocka_unit_test_setup(the_hidden_ray_caster_is_where_every_frame_would_leave_it,
				       start),
		cmocka_unit_test_setup(a_rom_lasts_for_as_long_as_it_shows, start),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
