/* The target's thread, on a socket whose reads block as a target's do. */
#include "unit.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "input/spi/spi_reader.h"

static struct spi_batch batch;

static struct spi_reader *start(int *master)
{
	struct spi_reader *reader = NULL;
	int ends[2];

	assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
	assert_int_equal(spi_reader_new(ends[0], sizeof(uint64_t), false, &reader), 0);
	*master = ends[1];
	return reader;
}

static void send_word(int master, uint64_t word)
{
	assert_int_equal(write(master, &word, sizeof(word)), sizeof(word));
}

static void collect(struct spi_reader *reader)
{
	struct pollfd ready = {spi_reader_fd(reader), POLLIN, 0};

	assert_int_equal(poll(&ready, 1, 60000), 1);
	spi_reader_collect(reader, &batch);
}

/* Returns the number of the next word due, having checked that the batch runs on from `next`. */
static uint64_t follow(uint64_t next)
{
	next += batch.overrun;
	for (size_t i = 0; i < batch.count; i++, next++)
		assert_memory_equal(batch.words[i], &next, sizeof(next));
	return next;
}

static void each_word_arrives_and_is_followed_by_a_gap(void **state)
{
	int master;
	struct spi_reader *reader = start(&master);
	uint64_t start_ns = clock_now_ns();

	for (uint64_t word = 0; word < 200; word++)
		send_word(master, word);
	for (uint64_t next = 0; next < 200; next = follow(next)) {
		collect(reader);
		assert_int_equal(batch.overrun, 0);
	}
	assert_true(clock_now_ns() - start_ns >= 199 * NS_PER_US * SPI_READER_GAP_US);
	assert_int_equal(poll(&(struct pollfd){spi_reader_fd(reader), POLLIN, 0}, 1, 5), 0);
	spi_reader_free(reader);
	close(master);
}

static void a_full_queue_keeps_the_newest_and_an_error_comes_last(void **state)
{
	int master;
	struct spi_reader *reader = start(&master);
	uint64_t words = 4 * SPI_READER_QUEUE, next = 0, overrun = 0;

	/* The socket holds far fewer than these, so the thread has read most of them by the end. */
	for (uint64_t word = 0; word < words; word++)
		send_word(master, word);
	close(master);
	do {
		collect(reader);
		overrun += batch.overrun;
		next = follow(next);
	} while (batch.error == 0);
	assert_int_equal(batch.error, -EIO);
	assert_int_equal(next, words);
	assert_true(overrun > 0);
	spi_reader_free(reader);
}

/* Straight after the start, the signal races with the thread's way into its read. */
static void it_stops_at_any_moment(void **state)
{
	for (int round = 0; round < 50; round++) {
		int master;
		char byte;

		spi_reader_free(start(&master));
		assert_int_equal(read(master, &byte, 1), 0);
		close(master);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_word_arrives_and_is_followed_by_a_gap),
		cmocka_unit_test(a_full_queue_keeps_the_newest_and_an_error_comes_last),
		cmocka_unit_test(it_stops_at_any_moment),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
