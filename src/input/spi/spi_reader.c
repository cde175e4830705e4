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

/* Only a signal ends a slave's read: closing its descriptor does not. */
#define INTERRUPT SIGRTMIN

enum {
	STACK_BYTES = 256 * 1024
};

struct spi_reader {
	int fd, doorbell;
	size_t word_bytes;
	pthread_t thread;
	bool started;
	atomic_bool stopping, has_waited;

	pthread_mutex_t lock; /* over the rest */
	uint64_t written, collected;
	int error;
	uint8_t ring[SPI_READER_QUEUE][RAYBOX_POV_BYTES];
};

/*
 * Bytes that arrive between two reads are lost. The doorbell is a timer so that the loop, once
 * woken, can't take the processor from this thread before it is back in its read.
 */
static void ring_doorbell(struct spi_reader *reader)
{
	struct itimerspec soon = {.it_value.tv_nsec = NS_PER_MS};

	timerfd_settime(reader->doorbell, 0, &soon, NULL);
}

static void hand_over(struct spi_reader *reader, const uint8_t *word, int error)
{
	pthread_mutex_lock(&reader->lock);
	if (reader->written == reader->collected)
		ring_doorbell(reader);
	if (error == 0)
		memcpy(reader->ring[reader->written++ % SPI_READER_QUEUE], word,
		       reader->word_bytes);
	reader->error = error;
	pthread_mutex_unlock(&reader->lock);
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
		ssize_t length = read(reader->fd, word, reader->word_bytes);

		if (length < 0 && errno == EINTR) {
			atomic_store(&reader->has_waited, true);
			continue;
		}
		if (length != (ssize_t)reader->word_bytes)
			error = length < 0 ? -errno : -EIO;
		hand_over(reader, word, error);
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

int spi_reader_new(int fd, size_t word_bytes, struct spi_reader **result)
{
	struct spi_reader *reader = calloc(1, sizeof(*reader));

	if (!reader) {
		close(fd);
		return -ENOMEM;
	}
	reader->fd = fd;
	reader->word_bytes = word_bytes;
	pthread_mutex_init(&reader->lock, NULL);
	reader->doorbell = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);

	int error = reader->doorbell < 0 ? -errno : start_thread(reader);
	if (error < 0)
		spi_reader_free(reader);
	else
		*result = reader;
	return error;
}

static void stop_thread(struct spi_reader *reader)
{
	struct timespec moment = {.tv_nsec = 200 * NS_PER_US};

	atomic_store(&reader->stopping, true);
	/* A signal that lands just before the read begins interrupts nothing, so keep sending. */
	do {
		spi_reader_restart(reader);
		nanosleep(&moment, NULL);
	} while (pthread_tryjoin_np(reader->thread, NULL) == EBUSY);
}

void spi_reader_free(struct spi_reader *reader)
{
	if (!reader)
		return;
	if (reader->started)
		stop_thread(reader);
	if (reader->doorbell >= 0)
		close(reader->doorbell);
	pthread_mutex_destroy(&reader->lock);
	close(reader->fd);
	free(reader);
}

int spi_reader_fd(const struct spi_reader *reader)
{
	return reader->doorbell;
}

void spi_reader_collect(struct spi_reader *reader, struct spi_batch *batch)
{
	static const struct itimerspec silent;

	pthread_mutex_lock(&reader->lock);
	timerfd_settime(reader->doorbell, 0, &silent, NULL);

	uint64_t waiting = reader->written - reader->collected;
	batch->count = waiting < SPI_READER_QUEUE ? (size_t)waiting : SPI_READER_QUEUE;
	batch->overrun = waiting - batch->count;
	batch->has_waited = atomic_load(&reader->has_waited);
	batch->error = reader->error;
	reader->collected += batch->overrun;
	for (size_t i = 0; i < batch->count; i++)
		memcpy(batch->words[i], reader->ring[reader->collected++ % SPI_READER_QUEUE],
		       reader->word_bytes);
	pthread_mutex_unlock(&reader->lock);
}

void spi_reader_restart(struct spi_reader *reader)
{
	pthread_kill(reader->thread, INTERRUPT);
}
