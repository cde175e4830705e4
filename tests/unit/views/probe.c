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
	int64_t clocks = 7 * NYANCAT_FRAME_CLOCKS + 290 * NYANCAT_LINE_CLOCKS + 540;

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

static void assert_probes_alike(void)
{
	json_t *facts = probe.panel->report(&probe), *other_facts = other.panel->report(&other);

	assert_true(json_equal(facts, other_facts));
	json_decref(facts);
	json_decref(other_facts);
	assert_int_equal(probe.clocks, other.clocks);
	assert_memory_equal(&probe.beam, &other.beam, sizeof(probe.beam));
	assert_memory_equal(probe.history, other.history, sizeof(probe.history));
	assert_true(memcmp(probe.raster, other.raster, sizeof(probe.raster)) == 0);
	assert_memory_equal(probe.marks, other.marks, sizeof(probe.marks));
}

/* The long run skips frames, which must not show. */
static void any_split_of_a_run_leaves_the_same(void **state)
{
	struct beam_subject subjects[] = {raybox_subject(&raybox, RAYBOX_DESIGN),
					  nyancat_subject(&nyancat, &nyancat_stock_rom)};
	uint64_t seed = 7;

	for (int round = 0; round < 6; round++) {
		const struct beam_subject *subject = &subjects[round % 2];
		int64_t clocks = 0;

		probe_start(&probe, subject);
		probe_start(&other, subject);
		raybox.registers.pov = raybox_pov_look(9.5, 11.5, round, 1);
		for (int i = 0; i < 16 * (round + 1); i++) {
			uint32_t part = random_below(&seed, 1U << random_below(&seed, 21));

			probe_run(&probe, subject, part);
			clocks += part;
		}
		probe_run(&other, subject, clocks);
		assert_probes_alike();
	}
}

static int64_t random_clocks(uint64_t *seed)
{
	return 1 + random_below(seed, 1U << random_below(seed, 22));
}

static void disturb(struct beam_subject *subject, uint64_t *seed)
{
	if (random_below(seed, 2))
		raybox.registers.pov =
			raybox_pov_look(9.5, 11.5, random_below(seed, 628) / 100.0, 1);
	if (subject->state == &raybox && random_below(seed, 3) == 0)
		subject->inputs ^= raybox_inputs_to_word((struct raybox_inputs){
			.ui_in = random_below(seed, 2) ? RAYBOX_UI_DEBUG : RAYBOX_UI_REG});
}

/* `other` never goes back. There are enough rounds for the oldest changes to be dropped. */
static void going_back_and_forward_leaves_no_trace(void **state)
{
	struct beam_subject subjects[] = {raybox_subject(&raybox, RAYBOX_SILICON),
					  nyancat_subject(&nyancat, &nyancat_stock_rom)};
	uint64_t seed = 11;

	for (size_t i = 0; i < COUNT_OF(subjects); i++) {
		struct beam_subject *subject = &subjects[i];

		probe_start(&probe, subject);
		probe_start(&other, subject);
		for (int round = 0; round < (i ? 40 : 200); round++) {
			int64_t back = random_clocks(&seed), on = random_clocks(&seed);
			int64_t part = random_below(&seed, (uint32_t)back);

			probe_run(&probe, subject, -back);
			disturb(subject, &seed);
			probe_run(&probe, subject, part);
			if (round % 2) {
				probe_run(&probe, subject, back - part);
				assert_probes_alike();
			}
			probe_run(&other, subject, on);
			probe_run(&probe, subject, other.clocks - probe.clocks);
			assert_probes_alike();
		}
		assert_int_equal(probe.change_count, i ? 1 : PROBE_CHANGES);
	}
}

static void going_back_shows_what_was_there(void **state)
{
	struct beam_subject subjects[] = {raybox_subject(&raybox, RAYBOX_DESIGN),
					  nyancat_subject(&nyancat, &nyancat_stock_rom)};
	uint64_t seed = 5;

	for (int round = 0; round < 40; round++) {
		struct beam_subject *subject = &subjects[round / 20];

		if (round % 10 == 0)
			probe_start(&probe, subject);
		other = probe;
		for (int i = 0; i < 3; i++) {
			disturb(subject, &seed);
			probe_run(&probe, subject, random_clocks(&seed));
		}
		probe_run(&probe, subject, other.clocks - probe.clocks);
		assert_probes_alike();
		probe_run(&probe, subject, probe.furthest - probe.clocks);
	}
}

static void the_frames_that_a_long_step_skips_have_the_new_view(void **state)
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_DESIGN);

	probe_start(&probe, &subject);
	raybox.registers.pov = raybox_pov_look(3.5, 9.5, 1, 1);
	probe_run(&probe, &subject, INT64_C(100) * RAYBOX_FRAME_CLOCKS);
	probe_run(&probe, &subject, INT64_C(-99) * RAYBOX_FRAME_CLOCKS);
	assert_true(raybox_registers_equal(&copy->registers, &raybox.registers));
	probe_run(&probe, &subject, -RAYBOX_FRAME_CLOCKS);
	assert_true(raybox_registers_equal(&copy->registers, &raybox_reset_registers));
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
		cmocka_unit_test(going_back_and_forward_leaves_no_trace),
		cmocka_unit_test(going_back_shows_what_was_there),
		cmocka_unit_test(the_frames_that_a_long_step_skips_have_the_new_view),
		cmocka_unit_test(registers_are_taken_at_the_latch_clock),
		cmocka_unit_test(a_held_reset_keeps_the_beam_home),
		cmocka_unit_test(each_ray_ends_at_a_wall),
		cmocka_unit_test(zones_agree_with_the_pins),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
