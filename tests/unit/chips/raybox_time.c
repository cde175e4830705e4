/* However time is cut up, and whether or not anyone looks, the ray caster does the same. */
#include <string.h>

#include "base/random.h"
#include "chips/raybox/raybox.h"
#include "unit.h"
#include "video/painter.h"

static uint16_t whole[2 * RAYBOX_FRAME_CLOCKS], pieces[2 * RAYBOX_FRAME_CLOCKS];

static void assert_same_state(const struct raybox *a, const struct raybox *b)
{
	struct raybox_registers next_a = raybox_next_registers(a),
				next_b = raybox_next_registers(b);

	assert_int_equal(a->x, b->x);
	assert_int_equal(a->y, b->y);
	assert_int_equal(a->hsync, b->hsync);
	assert_int_equal(a->vsync, b->vsync);
	assert_int_equal(a->accumulator, b->accumulator);
	assert_int_equal(a->delayed_uo_out, b->delayed_uo_out);
	assert_memory_equal(&a->column, &b->column, sizeof(a->column));
	assert_memory_equal(a->sweep, b->sweep, sizeof(a->sweep));
	assert_true(raybox_registers_equal(&a->registers, &b->registers));
	assert_true(raybox_registers_equal(&next_a, &next_b));
}

static struct raybox started(enum raybox_variant variant)
{
	struct raybox chip;

	raybox_power_up(&chip, variant);
	raybox_reset(&chip);
	return chip;
}

static void write_random_words(struct raybox *chip, uint64_t *seed)
{
	uint8_t word[RAYBOX_POV_BYTES];

	for (size_t i = 0; i < sizeof(word); i++)
		word[i] = (uint8_t)random_next(seed);
	raybox_write(chip, RAYBOX_PORT_POV, word, RAYBOX_POV_BITS);
	word[0] &= 0x3f;
	raybox_write(chip, RAYBOX_PORT_REGISTERS, word, RAYBOX_REGISTER_BITS);
}

static struct raybox_inputs random_inputs(uint64_t *seed)
{
	struct raybox_inputs inputs = {random_below(seed, 12) > 0, (uint8_t)random_next(seed),
				       (uint8_t)random_next(seed)};

	if (random_below(seed, 3) > 0)
		inputs.ui_in &= ~(RAYBOX_UI_INC_PX | RAYBOX_UI_INC_PY);
	return inputs;
}

/* From 1 to `limit`, and as often short as long. */
static uint32_t random_length(uint64_t *seed, uint32_t limit)
{
	return 1 + (random_below(seed, limit) >> random_below(seed, 18));
}

static void any_split_equals_one_call(void **state)
{
	uint64_t seed = 1;

	for (enum raybox_variant variant = RAYBOX_DESIGN; variant <= RAYBOX_SILICON; variant++) {
		struct raybox chip = started(variant);

		for (int round = 0; round < 400; round++) {
			if (round % 4 == 0)
				write_random_words(&chip, &seed);

			struct raybox split = chip, unseen = chip, unseen_split = chip;
			struct raybox_inputs inputs = random_inputs(&seed);
			uint32_t clocks = random_length(&seed, 2 * RAYBOX_FRAME_CLOCKS);

			raybox_record(&chip, inputs, clocks, whole);
			raybox_run(&unseen, inputs, clocks);
			for (uint32_t done = 0, length; done < clocks; done += length) {
				length = random_length(&seed, clocks - done);
				raybox_record(&split, inputs, length, pieces + done);
				raybox_run(&unseen_split, inputs, length);
			}
			assert_int_equal(memcmp(whole, pieces, clocks * sizeof(*whole)), 0);
			assert_same_state(&chip, &split);
			assert_same_state(&chip, &unseen);
			assert_same_state(&chip, &unseen_split);
		}
	}
}

static void single_clocks_equal_one_call(void **state)
{
	struct raybox chip = started(RAYBOX_SILICON);
	struct raybox_inputs inputs = {true, RAYBOX_UI_SS_N | RAYBOX_UI_REG, RAYBOX_UIO_SS_N};
	enum {
		CLOCKS = 60 * RAYBOX_LINE_CLOCKS
	};

	/* Across the latch, vsync and the start of the next frame. */
	raybox_run(&chip, inputs, 475 * (uint64_t)RAYBOX_LINE_CLOCKS);
	write_random_words(&chip, &(uint64_t){2});

	struct raybox stepped = chip;
	raybox_record(&chip, inputs, CLOCKS, whole);
	for (int i = 0; i < CLOCKS; i++)
		raybox_record(&stepped, inputs, 1, &pieces[i]);
	assert_memory_equal(whole, pieces, CLOCKS * sizeof(*whole));
	assert_same_state(&chip, &stepped);
}

static void skipping_frames_equals_running_each(void **state)
{
	uint64_t seed = 3;

	for (int round = 0; round < 40; round++) {
		struct raybox chip = started(RAYBOX_DESIGN);
		struct raybox_inputs inputs = random_inputs(&seed);
		/* The first round drifts past the position's wrap. */
		uint32_t frames = round == 0 ? 33000 : random_below(&seed, 20);

		inputs.ui_in |= round == 0 ? RAYBOX_UI_INC_PY : 0;
		inputs.rst_n = true;
		raybox_run(&chip, RAYBOX_INPUTS_IDLE, random_below(&seed, RAYBOX_FRAME_CLOCKS));
		write_random_words(&chip, &seed);

		struct raybox each = chip;
		raybox_run(&chip, inputs, (uint64_t)frames * RAYBOX_FRAME_CLOCKS);
		for (uint32_t i = 0; i < frames; i++)
			raybox_run(&each, inputs, RAYBOX_FRAME_CLOCKS);
		assert_same_state(&chip, &each);
	}
}

/* Resets in mid-line included, whose first frame is shifted and may have a stray pixel. */
static void a_kept_frame_equals_the_pins(void **state)
{
	static struct canvas canvas;
	static struct raybox_frame kept;
	static const struct picture picture = {&raybox_frame_type, &kept, 0};
	struct raybox chip = started(RAYBOX_SILICON);
	uint64_t seed = 4;

	for (int round = 0; round < 20; round++) {
		write_random_words(&chip, &seed);
		raybox_run(&chip, RAYBOX_INPUTS_IDLE, random_below(&seed, 3 * RAYBOX_FRAME_CLOCKS));
		raybox_reset(&chip);

		struct raybox recorded = chip;
		raybox_record(&recorded, RAYBOX_INPUTS_IDLE, RAYBOX_FRAME_CLOCKS, whole);
		raybox_run_frame(&chip, RAYBOX_INPUTS_IDLE, &kept);
		paint_canvas(&canvas, &picture);
		for (int y = 0; y < VGA_HEIGHT; y++)
			for (int x = 0; x < VGA_WIDTH; x++)
				if (canvas.colour[y][x] !=
				    (whole[y * RAYBOX_LINE_CLOCKS + x] & 0xff) >>
					    RAYBOX_UO_COLOUR_SHIFT)
					fail_msg("round %d differs at %d, %d", round, x, y);
	}
}

static void clock_in(struct raybox *chip, enum raybox_port port, const uint8_t *bytes, size_t bits)
{
	for (size_t half = 0; half < 2 * bits; half++) {
		size_t bit = half / 2;
		int pins = (half % 2 ? RAYBOX_SPI_SCLK : 0) |
			   (bytes[bit / 8] << bit % 8 & 0x80 ? RAYBOX_SPI_MOSI : 0);
		struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

		if (port == RAYBOX_PORT_POV)
			inputs.ui_in = (uint8_t)pins;
		else
			inputs.uio_in = (uint8_t)(pins * RAYBOX_UIO_SCLK);
		raybox_run(chip, inputs, 3);
	}
	raybox_run(chip, RAYBOX_INPUTS_IDLE, 8);
}

static void a_write_equals_the_same_bits_on_the_pins(void **state)
{
	struct raybox written = started(RAYBOX_DESIGN), clocked = written;
	uint64_t seed = 5;

	for (int round = 0; round < 500; round++) {
		enum raybox_port port = random_below(&seed, RAYBOX_PORTS);
		uint8_t bytes[30];
		size_t bits = random_below(&seed, 3 * (uint32_t)raybox_word_bits(port));

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (uint8_t)random_next(&seed);
		assert_int_equal(raybox_write(&written, port, bytes, bits),
				 bits / (size_t)raybox_word_bits(port));
		clock_in(&clocked, port, bytes, bits);

		struct raybox_registers a = raybox_next_registers(&written),
					b = raybox_next_registers(&clocked);
		assert_true(raybox_registers_equal(&a, &b));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_split_equals_one_call),
		cmocka_unit_test(single_clocks_equal_one_call),
		cmocka_unit_test(skipping_frames_equals_running_each),
		cmocka_unit_test(a_kept_frame_equals_the_pins),
		cmocka_unit_test(a_write_equals_the_same_bits_on_the_pins),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
