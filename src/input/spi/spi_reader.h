/* A thread that reads words from a spidev target, whose reads block and can't be polled. */
#pragma once

#include "chips/raybox/registers.h"

enum {
	SPI_READER_QUEUE = 1024,
	SPI_READER_GAP_US = 300, /* from the end of one read to the start of the next */
};

struct spi_reader;

struct spi_batch {
	uint8_t words[SPI_READER_QUEUE][RAYBOX_POV_BYTES];
	size_t count;
	uint64_t overrun; /* older words that the queue had no room for */
	int error;        /* the negative errno that ended the thread, or 0 */
};

/*
 * Takes `fd`, even on failure. If it `may_be_master` and reads like one, the thread ends with
 * -EMEDIUMTYPE. Returns 0 or a negative errno; free `*result` either way.
 */
int spi_reader_new(int fd, size_t word_bytes, bool may_be_master, struct spi_reader **result);

/* Stops the thread, even in the middle of a read. */
void spi_reader_free(struct spi_reader *reader);

/* Readable when there is something to collect. Borrowed. */
int spi_reader_fd(const struct spi_reader *reader);

/* Never blocks. */
void spi_reader_collect(struct spi_reader *reader, struct spi_batch *batch);
