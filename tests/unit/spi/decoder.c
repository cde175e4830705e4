/* GPIO edges into words: whatever the kernel does to the edges, no wrong word comes out. */
#include "unit.h"

#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "input/spi/spi_decoder.h"
#include "input/spi/spi_words.h"

enum {
	SELECT,
	REGISTER_SELECT,
	SCLK,
	MOSI,
	WORD_BITS = 8 * RAYBOX_POV_BYTES,
	EDGES_MAX = 3 * WORD_BITS + 2,
	ROUNDS = 40,
};

#define STEP_NS (100 * NS_PER_US)

static struct bench {
	struct spi_source source;
	struct spi_decoder decoder;
	uint64_t now_ns;
	bool mosi;
	size_t count;
	struct gpio_edge edges[EDGES_MAX];
	uint8_t word[RAYBOX_POV_BYTES];
	size_t bits_delivered;
} bench;

/* Fails the test on any bits but those that were sent. */
static int take(void *user, const struct command *command, enum command_origin origin,
		const char *source, struct problem *problem)
{
	assert_int_equal(origin, ORIGIN_SCRIPT);
	for (size_t i = 0; i < command->spi.bits; i++)
		assert_int_equal(spi_bit_get(command->spi.bytes, i), spi_bit_get(bench.word, i));
	bench.bits_delivered = command->spi.bits;
	return 0;
}

static void start(bool selected)
{
	bench = (struct bench){
		.source = {.state.name = "test", .sink.take = take},
		.decoder = {.source = &bench.source,
			    .lines = {SELECT, REGISTER_SELECT, SCLK, MOSI}},
	};
	spi_decoder_start(&bench.decoder, (bool[SPI_WIRES]){!selected, true, false, false});
}

static struct gpio_edge next_edge(int line, bool rising)
{
	return (struct gpio_edge){bench.now_ns += STEP_NS, line, rising, false};
}

static void add(int line, bool rising)
{
	bench.edges[bench.count++] = next_edge(line, rising);
}

static void compose(uint64_t seed, int select, size_t bits)
{
	for (size_t i = 0; i < sizeof(bench.word); i++)
		bench.word[i] = (uint8_t)random_next(&seed);
	bench.count = 0;
	add(select, false);
	for (size_t i = 0; i < bits; i++) {
		if (spi_bit_get(bench.word, i) != bench.mosi)
			add(MOSI, bench.mosi = !bench.mosi);
		add(SCLK, true);
		add(SCLK, false);
	}
	add(select, true);
}

/* Plays all but `length` edges from `gap` on. */
static void play_without(size_t gap, size_t length)
{
	for (size_t i = 0; i < bench.count; i++)
		if (i < gap || i >= gap + length)
			spi_decoder_take(&bench.decoder, &bench.edges[i]);
}

static void play(void)
{
	play_without(0, 0);
}

static void expect(uint64_t taken, uint64_t dropped)
{
	assert_int_equal(bench.source.counts.taken, taken);
	assert_int_equal(bench.source.counts.dropped, dropped);
}

static void only_whole_bytes_or_words_arrive(void **state)
{
	for (size_t bits = 1; bits <= WORD_BITS; bits++) {
		bool good = bits == RAYBOX_POV_BITS || bits == WORD_BITS;

		start(false);
		compose(bits, SELECT, bits);
		play();
		expect(good, !good);
		assert_int_equal(bench.bits_delivered, good ? bits : 0);
	}
}

static void clocks_for_another_device_are_ignored(void **state)
{
	start(false);
	compose(1, GPIO_LINE_MAX, WORD_BITS);
	play();
	expect(0, 0);
	compose(2, REGISTER_SELECT, 20);
	play();
	expect(2, 0);
}

/* The kernel reads the level late, so a merged pair shows as one edge, like the one before it. */
static void a_merged_pair_drops_the_word_but_not_the_next(void **state)
{
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		for (size_t lost = 0; lost < EDGES_MAX; lost++) {
			start(false);
			compose(seed, SELECT, WORD_BITS);

			size_t partner = lost + 1;
			while (partner < bench.count &&
			       bench.edges[partner].line != bench.edges[lost].line)
				partner++;
			if (partner >= bench.count)
				continue;
			play_without(lost, 1);
			expect(0, 1);
			compose(seed + 1, SELECT, WORD_BITS);
			play();
			expect(1, 1);
		}
	}
}

static void an_overflow_drops_the_word_even_if_the_count_looks_right(void **state)
{
	start(false);
	compose(3, SELECT, WORD_BITS);
	bench.edges[bench.count / 2].after_loss = true;
	play();
	expect(0, 1);
}

static void mosi_is_unknown_after_an_overflow_until_it_is_read(void **state)
{
	for (int learns = 0; learns < 2; learns++) {
		start(false);

		struct gpio_edge stale = next_edge(MOSI, true);
		stale.after_loss = true;
		spi_decoder_take(&bench.decoder, &stale);
		if (learns)
			spi_decoder_learn_mosi(&bench.decoder, false);
		/* Sixteen zeros, so that no edge of mosi gives the loss away. */
		add(REGISTER_SELECT, false);
		for (int edge = 0; edge < 32; edge++)
			add(SCLK, edge % 2 == 0);
		add(REGISTER_SELECT, true);
		play();
		expect(learns, !learns);
	}
}

static void data_that_may_have_come_before_its_clock_drops_the_word(void **state)
{
	size_t at = 3;

	start(false);
	compose(4, SELECT, WORD_BITS);
	while (bench.edges[at].line != MOSI)
		at++;

	struct gpio_edge data = bench.edges[at];
	data.when_ns = bench.edges[at + 1].when_ns + NS_PER_US;
	bench.edges[at] = bench.edges[at + 1];
	bench.edges[at + 1] = data;
	play();
	expect(0, 1);
}

static void an_edge_out_of_order_drops_the_word(void **state)
{
	start(false);
	compose(5, SELECT, WORD_BITS);
	bench.edges[bench.count / 2].when_ns -= 2 * STEP_NS;
	play();
	expect(0, 1);
}

static void a_write_that_began_before_us_or_ends_after_is_dropped(void **state)
{
	start(true);
	compose(6, SELECT, WORD_BITS);
	play_without(0, 1);
	expect(0, 1);
	compose(7, SELECT, WORD_BITS);
	play_without(bench.count - 1, 1);
	spi_decoder_stop(&bench.decoder);
	expect(0, 2);
}

static void a_select_past_the_limit_is_dropped(void **state)
{
	size_t words = 8 * COMMAND_SPI_BYTES_MAX / RAYBOX_POV_BITS + 1;

	start(false);
	add(SELECT, false);
	play();
	for (size_t edge = 0; edge < 2 * words * RAYBOX_POV_BITS; edge++) {
		struct gpio_edge clock = next_edge(SCLK, edge % 2 == 0);

		spi_decoder_take(&bench.decoder, &clock);
	}
	add(SELECT, true);
	play_without(0, 1);
	expect(0, words);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_whole_bytes_or_words_arrive),
		cmocka_unit_test(clocks_for_another_device_are_ignored),
		cmocka_unit_test(a_merged_pair_drops_the_word_but_not_the_next),
		cmocka_unit_test(an_overflow_drops_the_word_even_if_the_count_looks_right),
		cmocka_unit_test(mosi_is_unknown_after_an_overflow_until_it_is_read),
		cmocka_unit_test(data_that_may_have_come_before_its_clock_drops_the_word),
		cmocka_unit_test(an_edge_out_of_order_drops_the_word),
		cmocka_unit_test(a_write_that_began_before_us_or_ends_after_is_dropped),
		cmocka_unit_test(a_select_past_the_limit_is_dropped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
