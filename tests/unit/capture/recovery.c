/*
 * Whatever an analyser makes of a chip's pins, the frame comes back exact. Each case is drawn from
 * its seed, and `test-capture-recovery FIRST COUNT` runs others.
 */
#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/random.h"
#include "beamctl/capture/report.h"

enum {
	FRAMES = 3,
	CLOCKS_MAX = FRAMES * 864 * 525,
	HSYNC = 1 << WIRE_HSYNC,
	VSYNC = 1 << WIRE_VSYNC,
};

/* Where each wire is among the analyser's channels. */
static const int raybox_order[] = {2, 3, 4, 5, 6, 7, 0, 1};
static const int nyancat_order[] = {4, 5, 2, 3, 0, 1, 6, 7};
static const int tiny_vga_order[] = {4, 0, 5, 1, 6, 2, 7, 3};

/* The video wires at each clock. */
static struct source {
	struct vga_timing timing;
	const int *order;
	int first_pixel; /* its clock in each frame */
	uint8_t wires[CLOCKS_MAX];
} source;

struct analyser {
	double clock_hz, samples;         /* a pixel */
	double drift, drift_hz;           /* how far the chip's clock wanders, and how often */
	double skew[VIDEO_WIRES], jitter; /* in pixels */
	double rise; /* how much later than a falling edge a rising one is seen */
	int first_clock, last_clock;
};

static uint64_t seed, first_seed = 1, seed_count = 60;

static double between(double low, double high)
{
	return low + (high - low) * random_below(&seed, 1 << 30) / (1 << 30);
}

static int frame_clocks(void)
{
	return (int)vga_frame_clocks(&source.timing);
}

static void record(const struct chip *chip, void *state, uint32_t inputs, const int *order)
{
	static uint16_t outputs[CLOCKS_MAX];

	source.timing = *chip->timing;
	source.order = order;
	source.first_pixel =
		chip->first_pixel.y * chip->timing->horizontal.total + chip->first_pixel.x;
	chip_run_to_frame_start(chip, state, inputs);
	chip->record(state, inputs, FRAMES * (size_t)frame_clocks(), outputs);
	for (int i = 0; i < FRAMES * frame_clocks(); i++)
		source.wires[i] = chip_colour(chip, outputs[i]) |
				  (outputs[i] & chip->pins[WIRE_HSYNC].mask ? HSYNC : 0) |
				  (outputs[i] & chip->pins[WIRE_VSYNC].mask ? VSYNC : 0);
}

static void record_raybox(bool is_tiny)
{
	struct raybox chip;
	struct raybox_registers registers = {
		raybox_pov_look(between(9, 11), between(11, 12), between(0, 7), 1),
		{random_below(&seed, 64), 1 + random_below(&seed, 63)}};

	/* In its own order, its syncs' delay is known, and the picture needs no lit edges. */
	if (!is_tiny && random_below(&seed, 3) == 0)
		registers.value[RAYBOX_FLOOR] = registers.value[RAYBOX_SKY] = 0;
	raybox_power_up(&chip, random_below(&seed, 2));
	raybox_reset(&chip);
	raybox_write_registers(&chip, &registers);
	raybox_run_frame(&chip, RAYBOX_INPUTS_IDLE, NULL);
	record(&raybox_chip, &chip, raybox_inputs_to_word(RAYBOX_INPUTS_IDLE),
	       is_tiny ? tiny_vga_order : raybox_order);
}

static void record_nyancat(bool is_tiny)
{
	const struct scene_type *type = scene_find_built_in("nyancat");
	struct chip_state state = {0};

	type->chip->load(&state, type->rom, (struct chip_options){0});
	type->chip->run(&state, 0, random_below(&seed, 1 << 30));
	record(type->chip, &state, 0, is_tiny ? tiny_vga_order : nyancat_order);
}

/* Some other design: runs of random colours, with the picture near where the mode has it. */
static void record_pattern(struct vga_timing timing, int late)
{
	const struct vga_axis *h = &timing.horizontal, *v = &timing.vertical;
	uint32_t run = 1 + random_below(&seed, 30);
	uint8_t colour = 1;

	source.timing = timing;
	source.order = tiny_vga_order;
	source.first_pixel = 0;
	for (int i = 0; i < FRAMES * frame_clocks(); i++) {
		int x = i % h->total, y = i / h->total % v->total;

		if (random_below(&seed, 2 * run) == 0)
			colour = (uint8_t)random_below(&seed, VGA_COLOURS);
		source.wires[i] =
			(x < VGA_WIDTH && y < VGA_HEIGHT ? colour : 0) |
			(x + late >= h->sync_start && x + late < h->sync_end ? 0 : HSYNC) |
			(y >= v->sync_start && y < v->sync_end ? 0 : VSYNC);
	}
}

static struct analyser random_analyser(void)
{
	static const double usual_rates[] = {100e6, 125e6, 200e6, 500e6};
	struct analyser analyser = {
		.clock_hz = source.timing.clock_hz,
		.drift = random_below(&seed, 3) ? between(0, 0.005) : 0,
		.drift_hz = between(5, 120),
		.first_clock = (int)random_below(&seed, (uint32_t)frame_clocks()),
	};
	double skew = between(0, 0.24);

	if (analyser.clock_hz < 26e6 && random_below(&seed, 2))
		analyser.clock_hz = 25e6;

	double rates[] = {3, between(3, 3.01), between(3, 5),
			  usual_rates[random_below(&seed, 4)] / analyser.clock_hz};
	analyser.samples = rates[random_below(&seed, 4)];
	/* Jitter at exactly 3 may leave pixels in doubt, so it has a test of its own. */
	analyser.jitter = between(0, analyser.samples == 3 ? 0 : 0.03);
	analyser.last_clock = analyser.first_clock + 2 * frame_clocks();
	for (int wire = 0; wire < VIDEO_WIRES; wire++)
		analyser.skew[wire] = between(-skew, skew);
	return analyser;
}

/* In samples. */
static double time_of(const struct analyser *analyser, double clock)
{
	double radians = 2 * M_PI * analyser->drift_hz / analyser->clock_hz;

	return (clock + analyser->drift * (1 + sin(clock * radians)) / radians) * analyser->samples;
}

static void write_time(FILE *file, const struct analyser *analyser, double sample)
{
	fprintf(file, "#%lld\n",
		llround(ceil(sample) / analyser->samples / analyser->clock_hz * 1e9));
}

/* As a VCD of unnamed wires, whose times are rounded to 1 ns. */
static void write_capture(FILE *file, const struct analyser *analyser)
{
	double offset = between(0, 1);

	fputs("$timescale 1ns $end\n", file);
	for (int channel = 0; channel < VIDEO_WIRES; channel++)
		fprintf(file, "$var wire 1 %c D%d $end\n", 'a' + channel, channel);
	fputs("$enddefinitions $end\n", file);
	for (int i = analyser->first_clock; i < analyser->last_clock; i++) {
		bool is_first = i == analyser->first_clock;
		unsigned changed = is_first ? 0xff : source.wires[i] ^ source.wires[i - 1];
		double times[VIDEO_WIRES];

		for (int wire = 0; wire < VIDEO_WIRES && changed; wire++)
			times[wire] =
				is_first ? i
					 : i + analyser->skew[wire] +
						   between(-1, 1) * analyser->jitter +
						   (source.wires[i] >> wire & 1) * analyser->rise;
		while (changed) {
			int next = __builtin_ctz(changed);

			for (int wire = next; wire < VIDEO_WIRES; wire++)
				if (changed >> wire & 1 && times[wire] < times[next])
					next = wire;
			write_time(file, analyser, time_of(analyser, times[next]) + offset);
			fprintf(file, "%d%c\n", source.wires[i] >> next & 1,
				'a' + source.order[next]);
			changed &= ~(1U << next);
		}
	}
	write_time(file, analyser, time_of(analyser, analyser->last_clock) + offset);
}

static void count_frame(void *user, struct frame *frame)
{
	++*(int *)user;
}

/* Returns the report, and how many pixels of the first whole frame are wrong. */
static json_t *read_back(const struct analyser *analyser, int *wrong)
{
	struct capture *capture = calloc(1, sizeof(*capture));
	FILE *file = fdopen(memfd_create("capture", 0), "w");
	int start = source.first_pixel, frames = 0;
	struct problem problem;
	char path[40];

	write_capture(file, analyser);
	fflush(file);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(file));
	capture->monitor.take_frame = count_frame;
	capture->monitor.user = &frames;
	capture->monitor.frames_to_read = 1;
	if (capture_read(capture, path, &problem) < 0)
		fail_msg("%s", problem.text);
	while (start < analyser->first_clock)
		start += frame_clocks();
	*wrong = 0;
	for (int y = 0; y < VGA_HEIGHT; y++)
		for (int x = 0; x < VGA_WIDTH; x++)
			*wrong += capture->monitor.frame.canvas.colour[y][x] !=
				  source.wires[start + y * source.timing.horizontal.total + x] %
					  VGA_COLOURS;
	assert_int_equal(frames, 1);

	json_t *report = report_make(capture, NULL);
	capture_finish(capture);
	free(capture);
	fclose(file);
	return report;
}

static void record_any(void)
{
	static const struct vga_timing at_75_hz = {
		31500000, {640, 656, 720, 840}, {480, 481, 484, 500}};
	uint32_t kind = random_below(&seed, 8);

	if (kind < 4)
		record_raybox(kind == 0);
	else if (kind < 6)
		record_nyancat(kind == 4);
	else
		record_pattern(kind == 6 ? raybox_timing : at_75_hz,
			       (int)random_below(&seed, 5) - 2);
}

static void three_samples_a_pixel_give_the_exact_frame(void **state)
{
	int failures = 0, wrong;

	for (uint64_t number = first_seed; number < first_seed + seed_count; number++) {
		seed = number;
		record_any();

		struct analyser analyser = random_analyser();
		json_t *report = read_back(&analyser, &wrong);
		const char *departure = json_string_value(
			json_object_get(json_object_get(report, "departure"), "what"));
		bool is_exact = json_is_true(json_object_get(report, "exact"));

		if (wrong || departure || !is_exact) {
			print_message("seed %d, %.4f samples: %d pixels wrong%s; %s\n", (int)number,
				      analyser.samples, wrong, is_exact ? "" : ", in doubt",
				      departure ? departure : "no line departs");
			failures++;
		}
		json_decref(report);
	}
	assert_int_equal(failures, 0);
}

static void assert_reads_as_sound(const struct analyser *analyser)
{
	int wrong;
	json_t *report = read_back(analyser, &wrong);

	assert_int_equal(wrong, 0);
	assert_true(json_is_null(json_object_get(report, "departure")));
	json_decref(report);
}

/* In step with the chip, an edge that lies on a sample is seen now before it and now after. */
static void jitter_at_exactly_three_moves_no_pixel(void **state)
{
	for (uint64_t number = 1; number <= 20; number++) {
		seed = number;
		record_any();

		struct analyser analyser = random_analyser();
		analyser.samples = 3;
		analyser.drift = 0;
		analyser.jitter = 0.03;

		assert_reads_as_sound(&analyser);
	}
}

static void heavy_jitter_is_not_taken_for_a_line_of_another_length(void **state)
{
	for (uint64_t number = 1; number <= 10; number++) {
		seed = number;
		record_raybox(false);

		struct analyser analyser = random_analyser();
		analyser.samples = between(3.1, 3.4);
		analyser.drift = 0;
		analyser.jitter = 0.1;

		assert_reads_as_sound(&analyser);
	}
}

/* A flat picture has one edge at each side, which a line of 801 clocks would bring into phase. */
static void slow_rising_edges_are_not_taken_for_a_line_of_another_length(void **state)
{
	struct analyser analyser = {25175000,    100 / 25.175,          .drift_hz = 1,
				    .rise = 0.2, .first_clock = 300000, .last_clock = 900000};

	record_pattern(raybox_timing, 0);
	for (int i = 0; i < FRAMES * frame_clocks(); i++)
		source.wires[i] |= i % 800 < VGA_WIDTH && i / 800 % 525 < VGA_HEIGHT ? 63 : 0;

	assert_reads_as_sound(&analyser);
}

static void with_fewer_it_bounds_what_is_wrong(void **state)
{
	static const double rates[] = {12e6, 24e6, 25e6, 40e6, 48e6, 50e6, 62.5e6};

	for (size_t i = 0; i < COUNT_OF(rates); i++) {
		seed = i;
		record_raybox(false);

		struct analyser analyser = random_analyser();
		analyser.clock_hz = 25175000;
		analyser.samples = rates[i] / analyser.clock_hz;

		int wrong;
		json_t *report = read_back(&analyser, &wrong);
		const char *note =
			json_string_value(json_array_get(json_object_get(report, "notes"), 0));

		assert_float_equal(json_number_value(json_object_get(report, "samples_per_pixel")),
				   analyser.samples, 0.02);
		assert_true(json_is_false(json_object_get(report, "exact")));
		assert_true(json_is_null(json_object_get(report, "departure")));
		assert_in_range(wrong, 0, strtol(strstr(note, "up to ") + 6, NULL, 10));
		json_decref(report);
	}
}

static void a_line_of_another_length_is_counted_and_read(void **state)
{
	static const int totals[] = {801, 799, 794, 816, 784, 864};

	for (size_t i = 0; i < COUNT_OF(totals); i++) {
		struct vga_timing timing = raybox_timing;
		int wrong, total = 0;

		seed = i;
		timing.horizontal.total = totals[i];
		record_pattern(timing, 0);

		struct analyser analyser = random_analyser();
		json_t *report = read_back(&analyser, &wrong);

		json_unpack(report, "{s{s{si}}}", "measured", "horizontal", "total", &total);
		assert_int_equal(total, totals[i]);
		assert_int_equal(wrong, 0);
		assert_non_null(strstr(json_string_value(json_object_get(
					       json_object_get(report, "departure"), "what")),
				       "it lasts"));
		json_decref(report);
	}
}

/* A phase alone would take these for a third of a pixel the other way. */
static void wires_may_be_most_of_a_pixel_apart(void **state)
{
	for (uint64_t number = 0; number < 6; number++) {
		int wrong;

		seed = number;
		record_raybox(true);

		struct analyser analyser = random_analyser();
		for (int wire = 0; wire < VIDEO_WIRES; wire++)
			analyser.skew[wire] = ((int)random_below(&seed, 3) - 1) / 3.0;
		json_decref(read_back(&analyser, &wrong));
		assert_int_equal(wrong, 0);
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(three_samples_a_pixel_give_the_exact_frame),
		cmocka_unit_test(jitter_at_exactly_three_moves_no_pixel),
		cmocka_unit_test(heavy_jitter_is_not_taken_for_a_line_of_another_length),
		cmocka_unit_test(slow_rising_edges_are_not_taken_for_a_line_of_another_length),
		cmocka_unit_test(with_fewer_it_bounds_what_is_wrong),
		cmocka_unit_test(a_line_of_another_length_is_counted_and_read),
		cmocka_unit_test(wires_may_be_most_of_a_pixel_apart),
	};

	if (argc == 3) {
		first_seed = strtoull(argv[1], NULL, 10);
		seed_count = strtoull(argv[2], NULL, 10);
	}
	return cmocka_run_group_tests(tests, NULL, NULL);
}
