/* The virtual spidev's messages, against a chip that is sent the same bits and selects. */
#include "unit.h"

#include <errno.h>
#include <string.h>

#include "base/random.h"
#include "chips/raybox/raybox.h"
#include "input/spi/spi_words.h"
#include "spidev/spidev_ioctl.h"

static struct far_end {
	struct raybox chip;
	struct word_counts counts;
	int error;
} far;

static struct spidev_bus bus;

static int deliver(void *user, enum raybox_port port, const uint8_t *bytes, size_t length,
		   struct word_counts counts)
{
	if (far.error < 0)
		return far.error;
	assert_in_range(length, 0, SPIDEV_BUFSIZ);
	assert_int_equal(raybox_write(&far.chip, port, bytes, 8 * length), counts.taken);
	far.counts.taken += counts.taken;
	far.counts.dropped += counts.dropped;
	return 0;
}

static void start(enum raybox_port port)
{
	far = (struct far_end){0};
	raybox_power_up(&far.chip, RAYBOX_DESIGN);
	raybox_reset(&far.chip);
	spidev_bus_init(&bus, port, deliver, NULL);
	spidev_bus_open(&bus);
}

static void bring_parts(struct spidev_call *call, const struct spidev_answer *answer, uint8_t *in)
{
	call->in_size = call->out_size = 0;
	for (size_t i = 0; i < answer->in_count; i++) {
		memcpy(in + call->in_size, answer->in[i].iov_base, answer->in[i].iov_len);
		call->in_size += answer->in[i].iov_len;
	}
	for (size_t i = 0; i < answer->out_count; i++)
		call->out_size += answer->out[i].iov_len;
}

/* Does the kernel's part, on this process's memory. */
static int call_ioctl(unsigned command, void *argument)
{
	static uint8_t in[_IOC_SIZEMASK + SPIDEV_BUFSIZ];
	static struct spidev_answer answer;
	struct spidev_call call = {.command = command, .argument = (uintptr_t)argument, .in = in};
	int result;

	for (int round = 1; (result = spidev_ioctl(&bus, &call, &answer)) == 0 && answer.retry;
	     round++) {
		assert_in_range(round, 1, 2);
		assert_in_range(answer.in_count + answer.out_count, 1, SPIDEV_PARTS_MAX);
		bring_parts(&call, &answer, in);
	}
	for (size_t i = 0, at = 0; result >= 0 && i < answer.out_count;
	     at += answer.out[i++].iov_len)
		memcpy(answer.out[i].iov_base, answer.bytes + at, answer.out[i].iov_len);
	return result;
}

static int message(struct spi_ioc_transfer *transfers, size_t count)
{
	return call_ioctl(_IOC(_IOC_WRITE, SPI_IOC_MAGIC, 0, count * sizeof(*transfers)),
			  transfers);
}

/* The bits under the select so far, kept whole, for a second chip. */
static struct wire {
	struct raybox chip;
	uint64_t words;
	size_t bits;
	uint8_t bytes[4 * SPIDEV_BUFSIZ];
} wire;

static void raise_select(void)
{
	wire.words += raybox_write(&wire.chip, bus.port, wire.bytes, wire.bits);
	wire.bits = 0;
}

static struct spi_ioc_transfer random_transfer(uint64_t *seed, uint16_t *words, size_t room)
{
	size_t count = random_below(seed, (uint32_t)room);
	int bits = 9 + (int)random_below(seed, 8);

	for (size_t i = 0; i < count; i++) {
		words[i] = (uint16_t)random_next(seed);
		for (int bit = bits - 1; bit >= 0; bit--)
			spi_bit_append(wire.bytes, wire.bits++, words[i] >> bit & 1);
	}
	return (struct spi_ioc_transfer){
		.tx_buf = (uintptr_t)words,
		.len = (uint32_t)(count * sizeof(*words)),
		.bits_per_word = (uint8_t)bits,
		.cs_change = (uint8_t)random_below(seed, 2),
	};
}

static void send_random_message(uint64_t *seed)
{
	struct spi_ioc_transfer transfers[4];
	uint16_t words[4][12];
	size_t count = 1 + random_below(seed, 4);
	int total = 0;

	for (size_t i = 0; i < count; i++) {
		transfers[i] = random_transfer(seed, words[i], 12);
		total += (int)transfers[i].len;
		if (transfers[i].cs_change != (i == count - 1))
			raise_select();
	}
	assert_int_equal(message(transfers, count), total);
}

static void random_messages_reach_the_chip_as_on_a_wire(void **state)
{
	for (uint64_t round = 0; round < 2000; round++) {
		uint64_t seed = round;

		start(round % RAYBOX_PORTS);
		wire = (struct wire){.chip = far.chip};
		for (int i = 0; i < 3; i++)
			send_random_message(&seed);
		/* The words under a select that is still held have arrived too. */
		raise_select();

		struct raybox_registers got = raybox_next_registers(&far.chip);
		struct raybox_registers wanted = raybox_next_registers(&wire.chip);
		assert_true(raybox_registers_equal(&got, &wanted));
		assert_int_equal(far.counts.taken, wire.words);
	}
}

static void both_buffers_may_be_full(void **state)
{
	static uint8_t sent[SPIDEV_BUFSIZ], received[SPIDEV_BUFSIZ];
	struct spi_ioc_transfer transfers[] = {
		{.rx_buf = (uintptr_t)received, .len = sizeof(received)},
		{.tx_buf = (uintptr_t)sent, .len = sizeof(sent)},
	};

	start(RAYBOX_PORT_POV);
	memset(sent, 0xff, sizeof(sent));
	memset(received, 0xff, sizeof(received));
	assert_int_equal(message(transfers, 2), 2 * SPIDEV_BUFSIZ);
	assert_int_equal(far.counts.taken, 8 * SPIDEV_BUFSIZ / RAYBOX_POV_BITS);
	assert_int_equal(raybox_next_registers(&far.chip).pov.player_x, RAYBOX_PLAYER_MAX);
	assert_null(memchr(received, 0xff, sizeof(received)));
}

static void a_read_sends_nothing_even_under_a_write_s_select(void **state)
{
	uint8_t word[RAYBOX_POV_BYTES], received[2 * RAYBOX_POV_BYTES];
	struct spi_ioc_transfer write_then_read[] = {
		{.tx_buf = (uintptr_t)memset(word, 0xff, sizeof(word)), .len = sizeof(word)},
		{.rx_buf = (uintptr_t)received, .len = sizeof(received)},
	};

	start(RAYBOX_PORT_POV);
	far.error = -ESHUTDOWN; /* which a read would get if it troubled the daemon */
	assert_int_equal(spidev_bus_transfer(&bus, NULL, 3), 3);
	assert_int_equal(spidev_bus_transfer(&bus, NULL, sizeof(word)), sizeof(word));
	assert_int_equal(message(&write_then_read[1], 1), sizeof(received));
	far.error = 0;
	assert_int_equal(message(write_then_read, 2), sizeof(word) + sizeof(received));
	assert_int_equal(far.counts.taken, 1);
	assert_int_equal(far.counts.dropped, 0);
	assert_int_equal(raybox_next_registers(&far.chip).pov.player_x, RAYBOX_PLAYER_MAX);
}

static void a_refused_message_sends_nothing(void **state)
{
	static uint8_t bytes[SPIDEV_BUFSIZ];
	static struct spi_ioc_transfer transfers[SPIDEV_PARTS_MAX];

	start(RAYBOX_PORT_REGISTERS);
	for (size_t i = 0; i < SPIDEV_PARTS_MAX; i++)
		transfers[i] = (struct spi_ioc_transfer){
			.tx_buf = (uintptr_t)bytes, .len = 2, .cs_change = 1};
	assert_int_equal(message(transfers, SPIDEV_PARTS_MAX), -EMSGSIZE);
	transfers[1].bits_per_word = 33;
	assert_int_equal(call_ioctl(SPI_IOC_WR_BITS_PER_WORD, &transfers[1].bits_per_word),
			 -EINVAL);
	assert_int_equal(message(transfers, 2), -EINVAL);
	assert_int_equal(far.counts.taken, 0);
	transfers[1].bits_per_word = 0;
	assert_int_equal(message(transfers, SPIDEV_PARTS_MAX - 1), 2 * (SPIDEV_PARTS_MAX - 1));
}

static void send_half_word_and_hold(void)
{
	uint8_t half[RAYBOX_POV_BYTES / 2] = {0};
	struct spi_ioc_transfer transfer = {
		.tx_buf = (uintptr_t)half, .len = sizeof(half), .cs_change = 1};

	assert_int_equal(message(&transfer, 1), sizeof(half));
}

static void a_setting_a_failure_or_the_last_close_raises_the_select(void **state)
{
	uint8_t word[RAYBOX_POV_BYTES] = {0}, mode = SPI_MODE_3;

	start(RAYBOX_PORT_POV);
	send_half_word_and_hold();
	assert_int_equal(call_ioctl(SPI_IOC_WR_MODE, &mode), 0);
	send_half_word_and_hold();
	far.error = -ESHUTDOWN;
	assert_int_equal(spidev_bus_transfer(&bus, word, sizeof(word)), -ESHUTDOWN);
	far.error = 0;
	send_half_word_and_hold();
	spidev_bus_close(&bus);
	assert_int_equal(far.counts.taken, 0);
	assert_int_equal(far.counts.dropped, 2);
}

static void a_32_bit_caller_s_pointers_lose_their_sign_extension(void **state)
{
	struct spi_ioc_transfer transfer = {.tx_buf = UINT64_C(0xffffffffbe001000), .len = 10};
	struct spidev_call call = {
		.command = SPI_IOC_MESSAGE(1),
		.narrow = true,
		.in = &transfer,
		.in_size = sizeof(transfer),
	};
	struct spidev_answer answer;

	start(RAYBOX_PORT_POV);
	assert_int_equal(spidev_ioctl(&bus, &call, &answer), 0);
	assert_true(answer.retry);
	assert_int_equal((uintptr_t)answer.in[1].iov_base, 0xbe001000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_messages_reach_the_chip_as_on_a_wire),
		cmocka_unit_test(both_buffers_may_be_full),
		cmocka_unit_test(a_read_sends_nothing_even_under_a_write_s_select),
		cmocka_unit_test(a_refused_message_sends_nothing),
		cmocka_unit_test(a_setting_a_failure_or_the_last_close_raises_the_select),
		cmocka_unit_test(a_32_bit_caller_s_pointers_lose_their_sign_extension),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
