#include "art/animation.h"
#include "base/random.h"
#include "chips/raybox/rom.h"
#include "subjects.h"
#include "unit.h"
#include "video/painter.h"

static struct probe probe, other;
static const struct raybox *const copy = (const void *)&probe.state;
static struct raybox raybox;
static struct nyancat nyancat;

static void assert_raster_shows(const struct picture *picture)
{
	static struct canvas canvas;
	int left = probe.chip->first_pixel.x, top = probe.chip->first_pixel.y;

	paint_canvas(&canvas, picture);
	for (int y = 0; y < VGA_HEIGHT; y += PROBE_SHRINK)
		for (int x = 0; x < VGA_WIDTH; x += PROBE_SHRINK)
			assert_int_equal(
				probe.raster[(top + y) / PROBE_SHRINK][(left + x) / PROBE_SHRINK],
				canvas.colour[y][x]);
}

static void the_raster_starts_with_the_chips_picture(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_SILICON);
	static struct raybox_frame maze;
	static struct nyancat_frame cat;

	probe_start(&probe, &subject);
	assert_true(probe.beam.x == 0 && probe.beam.y == 0 && probe.clocks == 0);
	raybox_frame_steady(&maze, RAYBOX_SILICON, &raybox_stock_rom, &raybox.registers, false);
	assert_raster_shows(&(struct picture){&raybox_frame_type, &maze, 0});

	subject = nyancat_subject(&nyancat, &nyancat_stock_rom);
	probe_start(&probe, &subject);
	nyancat_run_frame(&nyancat, &cat);
	assert_raster_shows(&(struct picture){&nyancat_frame_type, &cat, 0});
}

static void the_history_is_what_the_chip_records(void **state)
{
	struct beam_subject subject = nyancat_subject(&nyancat, &nyancat_stock_rom);
	static uint16_t outputs[PROBE_HISTORY];
	uint64_t clocks = 7 * NYANCAT_FRAME_CLOCKS + 290 * NYANCAT_LINE_CLOCKS + 540;

	probe_start(&probe, &subject);
	probe_run(&probe, &subject, clocks);
	assert_true(probe.beam.x == 540 && probe.beam.y == 290);
	nyancat_run(&nyancat, clocks + 1 - PROBE_HISTORY);
	nyancat_record(&nyancat, PROBE_HISTORY, outputs);
	for (int ago = 0; ago < PROBE_HISTORY; ago++)
		assert_int_equal(probe_pins(&probe, ago), outputs[PROBE_HISTORY - 1 - ago]);

	struct nyancat_pipeline pipeline = nyancat_pipeline((const void *)&probe.state);
	assert_int_equal(pipeline.rrggbb, outputs[PROBE_HISTORY - 1] & 0xff);
	assert_int_equal(pipeline.image, 1);
}

/* The long run skips frames, which must not show. */
static void any_split_of_a_run_leaves_the_same(void **state)
{
	struct beam_subject subjects[] = {raybox_subject(&raybox, RAYBOX_DESIGN),
					  nyancat_subject(&nyancat, &nyancat_stock_rom)};
	uint64_t seed = 7;

	for (int round = 0; round < 6; round++) {
		const struct beam_subject *subject = &subjects[round % 2];
		uint64_t clocks = 0;

		probe_start(&probe, subject);
		probe_start(&other, subject);
		raybox.registers.pov = raybox_pov_look(9.5, 11.5, round, 1);
		for (int i = 0; i < 16 * (round + 1); i++) {
			uint32_t part = random_below(&seed, 1U << random_below(&seed, 21));

			probe_run(&probe, subject, part);
			clocks += part;
		}
		probe_run(&other, subject, clocks);
		assert_memory_equal(&probe.beam, &other.beam, sizeof(probe.beam));
		assert_memory_equal(probe.history, other.history, sizeof(probe.history));
		assert_memory_equal(probe.raster, other.raster, sizeof(probe.raster));
	}
}

static void registers_are_taken_at_the_latch_clock(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_DESIGN);

	probe_start(&probe, &subject);
	raybox.registers = (struct raybox_registers){raybox_pov_look(3.5, 9.5, 1, 1), {1, 2, 3}};
	probe_run(&probe, &subject, VGA_HEIGHT * RAYBOX_LINE_CLOCKS - 1);
	assert_true(raybox_registers_equal(&copy->registers, &raybox_reset_registers));
	probe_run(&probe, &subject, 1);
	assert_true(raybox_registers_equal(&copy->registers, &raybox.registers));
}

static void a_held_reset_keeps_the_beam_home(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_DESIGN);

	probe_start(&probe, &subject);
	probe_run(&probe, &subject, 5000);
	subject.inputs = raybox_inputs_to_word((struct raybox_inputs){.rst_n = false});
	probe_run(&probe, &subject, 5000);
	assert_true(probe.beam.x == 0 && probe.beam.y == 0);
}

/* Within the chip's own rounding. */
static void each_ray_ends_at_a_wall(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_DESIGN);
	const struct raybox_pov *pov = &raybox.registers.pov;

	probe_start(&probe, &subject);
	for (int line = 0; line < VGA_HEIGHT; line++) {
		double x = pov->player_x / 512.0 + probe.marks[line].x / 1024.0;
		double y = pov->player_y / 512.0 + probe.marks[line].y / 1024.0;
		int walls = 0;

		for (int corner = 0; corner < 4; corner++)
			walls += raybox_map_cell(&raybox_stock_rom,
						 (int)(x + (corner & 1 ? 0.05 : -0.05)),
						 (int)(y + (corner & 2 ? 0.05 : -0.05))) != 0;
		assert_in_range(walls, 1, 3);
	}
}

static void zones_agree_with_the_pins(void **state)
{
	struct beam_subject subject = nyancat_subject(&nyancat, &nyancat_stock_rom);

	probe_start(&probe, &subject);
	/* A step of a line and a clock meets every clock and every line. */
	for (int i = 0; i < NYANCAT_LINE_CLOCKS; i++) {
		enum zone across = probe_zone_across(&probe, probe.beam.x);
		enum zone down = probe_zone_down(&probe, probe.beam.y);
		int levels = probe_pins(&probe, 0);

		assert_int_equal(!(levels & NYANCAT_HSYNC), across == ZONE_SYNC);
		assert_int_equal(!(levels & NYANCAT_VSYNC), down == ZONE_SYNC);
		assert_int_equal(!(levels & NYANCAT_ACTIVEVIDEO), across || down);
		probe_run(&probe, &subject, NYANCAT_LINE_CLOCKS + 1);
	}
	assert_int_equal(probe_zone_across(&probe, 0), ZONE_FRONT_PORCH);
	assert_int_equal(probe_zone_down(&probe, 39), ZONE_BACK_PORCH);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_raster_starts_with_the_chips_picture),
		cmocka_unit_test(the_history_is_what_the_chip_records),
		cmocka_unit_test(any_split_of_a_run_leaves_the_same),
		cmocka_unit_test(registers_are_taken_at_the_latch_clock),
		cmocka_unit_test(a_held_reset_keeps_the_beam_home),
		cmocka_unit_test(each_ray_ends_at_a_wall),
		cmocka_unit_test(zones_agree_with_the_pins),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
