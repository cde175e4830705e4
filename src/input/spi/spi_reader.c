/*
 * Keeping in step with the master.
 *
 * A target's read ends when it has its bytes, not when the select rises, and nothing tells how many
 * it has so far. So the bytes of a short write stay in the read, and the next word completes it
 * early. If the rest of that word went into the next read, every later word would be torn too.
 * A master leaves a millisecond between words, so the thread spends the start of that gap not
 * reading, and the rest of the word is lost:
 *
 *   on the wire    x x x    A0 ... A6 A7 A8 A9    B0 ... B9
 *   in the reads   [x x x   A0 ... A6]  lost      [B0 ... B9]
 *
 * Abandoning a read after a pause would save A as well. But the master may start a word at that
 * very moment, and the kernel logs each one, so a read is abandoned only to stop the thread.
 */
#include "input/spi/spi_reader.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"

/* Only a signal ends a target's read: closing its descriptor does not. */
#define INTERRUPT SIGRTMIN

/* A master's read takes no longer than its clock needs. */
#define MASTER_READ_NS (50 * NS_PER_MS)

enum {
	STACK_BYTES = 256 * 1024
};

struct spi_reader {
	int fd, ready_timer;
	size_t word_bytes;
	pthread_t thread;
	bool started, may_be_master;
	atomic_bool stopping;

	pthread_mutex_t lock; /* over the rest */
	uint64_t written, collected;
	int error;
	uint8_t ring[SPI_READER_QUEUE][RAYBOX_POV_BYTES];
};

/*
 * Bytes that arrive between two reads are lost. The event loop is woken by a timer, so that it
 * can't take the processor from this thread before the next read has begun.
 */
static void wake_loop(struct spi_reader *reader)
{
	struct itimerspec soon = {.it_value.tv_nsec = NS_PER_MS};

	timerfd_settime(reader->ready_timer, 0, &soon, NULL);
}

static void enqueue(struct spi_reader *reader, const uint8_t *word, int error)
{
	pthread_mutex_lock(&reader->lock);
	if (reader->written == reader->collected)
		wake_loop(reader);
	if (error == 0)
		memcpy(reader->ring[reader->written++ % SPI_READER_QUEUE], word,
		       reader->word_bytes);
	reader->error = error;
	pthread_mutex_unlock(&reader->lock);
}

/* A master's reads return at once with the idle level of MISO, and would never stop. */
static bool reads_like_master(struct spi_reader *reader, const uint8_t *word, uint64_t took_ns)
{
	reader->may_be_master &= (word[0] == 0 || word[0] == UINT8_MAX) &&
				 memcmp(word, word + 1, reader->word_bytes - 1) == 0;
	return reader->may_be_master && took_ns < MASTER_READ_NS;
}

static void *read_words(void *user)
{
	struct spi_reader *reader = user;
	uint8_t word[RAYBOX_POV_BYTES];
	sigset_t others;
	int error = 0;

	sigfillset(&others);
	sigdelset(&others, INTERRUPT);
	pthread_sigmask(SIG_SETMASK, &others, NULL);
	while (error == 0 && !atomic_load(&reader->stopping)) {
		uint64_t start_ns = clock_now_ns();
		ssize_t length = read(reader->fd, word, reader->word_bytes);

		if (length < 0 && errno == EINTR)
			continue;

		uint64_t end_ns = clock_now_ns();
		if (length != (ssize_t)reader->word_bytes)
			error = length < 0 ? -errno : -EIO;
		else if (reads_like_master(reader, word, end_ns - start_ns))
			error = -EMEDIUMTYPE;
		enqueue(reader, word, error);
		/* A sleep could last until the next word has begun. */
		while (clock_now_ns() - end_ns < SPI_READER_GAP_US * NS_PER_US)
			continue;
	}
	return NULL;
}

static void on_interrupt(int number)
{
}

static int start_thread(struct spi_reader *reader)
{
	struct sigaction without_restart = {.sa_handler = on_interrupt};
	pthread_attr_t attributes;

	sigaction(INTERRUPT, &without_restart, NULL);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);

	int error = pthread_create(&reader->thread, &attributes, read_words, reader);
	pthread_attr_destroy(&attributes);
	reader->started = error == 0;
	return -error;
}

int spi_reader_new(int fd, size_t word_bytes, bool may_be_master, struct spi_reader **result)
{
	struct spi_reader *reader = *result = calloc(1, sizeof(*reader));

	if (!reader) {
		close(fd);
		return -ENOMEM;
	}
	reader->fd = fd;
	reader->word_bytes = word_bytes;
	reader->may_be_master = may_be_master;
	pthread_mutex_init(&reader->lock, NULL);
	reader->ready_timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	return reader->ready_timer < 0 ? -errno : start_thread(reader);
}

static void stop_thread(struct spi_reader *reader)
{
	struct timespec moment = {.tv_nsec = 200 * NS_PER_US};

	atomic_store(&reader->stopping, true);
	/* A signal that lands just before the read begins interrupts nothing, so keep sending. */
	do {
		pthread_kill(reader->thread, INTERRUPT);
		nanosleep(&moment, NULL);
	} while (pthread_tryjoin_np(reader->thread, NULL) == EBUSY);
}

void spi_reader_free(struct spi_reader *reader)
{
	if (!reader)
		return;
	if (reader->started)
		stop_thread(reader);
	if (reader->ready_timer >= 0)
		close(reader->ready_timer);
	pthread_mutex_destroy(&reader->lock);
	close(reader->fd);
	free(reader);
}

int spi_reader_fd(const struct spi_reader *reader)
{
	return reader->ready_timer;
}

void spi_reader_collect(struct spi_reader *reader, struct spi_batch *batch)
{
	static const struct itimerspec silent;

	pthread_mutex_lock(&reader->lock);
	timerfd_settime(reader->ready_timer, 0, &silent, NULL);

	uint64_t waiting = reader->written - reader->collected;
	batch->count = waiting < SPI_READER_QUEUE ? (size_t)waiting : SPI_READER_QUEUE;
	batch->overrun = waiting - batch->count;
	batch->error = reader->error;
	reader->collected += batch->overrun;
	for (size_t i = 0; i < batch->count; i++)
		memcpy(batch->words[i], reader->ring[reader->collected++ % SPI_READER_QUEUE],
		       reader->word_bytes);
	pthread_mutex_unlock(&reader->lock);
}
