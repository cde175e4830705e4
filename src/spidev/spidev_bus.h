/*
 * One spidev device with a port of the chip behind it. It makes no system calls.
 *
 * Limits and errors are those of Linux's drivers/spi/spidev.c and spi.c, over a controller with the
 * mode bits of spi-bcm2835.c and words of 1 to 32 bits. Speeds and delays take no time, and every
 * mode is understood. Nothing drives MISO, so it reads as zeros, and a transfer that only reads
 * sends the chip nothing.
 */
#pragma once

#include <linux/spi/spidev.h>

#include "input/spi/spi_words.h"

enum {
	SPIDEV_BUFSIZ = 4096,
	SPIDEV_SPEED_HZ = 5000000, /* the chip's highest */
};

/*
 * Takes `length` bytes that hold `counts.taken` whole words, and then fewer than 8 bits of padding.
 * Returns 0, or a negative errno for the script.
 */
typedef int spidev_deliver(void *user, enum raybox_port port, const uint8_t *bytes, size_t length,
			   struct word_counts counts);

struct spidev_bus {
	enum raybox_port port;
	spidev_deliver *deliver;
	void *user;
	uint32_t mode, speed_hz;
	uint8_t bits_per_word;
	unsigned users;
	uint64_t selected_bits; /* since the select fell */
	size_t held_bits;       /* of those, the ones not delivered yet */
	uint8_t held[SPIDEV_BUFSIZ];
};

void spidev_bus_init(struct spidev_bus *bus, enum raybox_port port, spidev_deliver *deliver,
		     void *user);

void spidev_bus_open(struct spidev_bus *bus);
void spidev_bus_close(struct spidev_bus *bus);

/* Carries out one of the SPI_IOC_WR_ commands. Returns 0 or a negative errno. */
int spidev_bus_set(struct spidev_bus *bus, unsigned command, uint32_t value);

/* Returns -EMSGSIZE unless the transfers fit spidev's two buffers. */
int spidev_check_sizes(const struct spi_ioc_transfer *transfers, size_t count);

/*
 * Runs transfers whose sizes have been checked. `sent` holds the data of those that have a tx_buf,
 * end to end. Returns their total length, or a negative errno.
 */
int spidev_bus_run(struct spidev_bus *bus, const struct spi_ioc_transfer *transfers, size_t count,
		   const uint8_t *sent);

/* write(), or read() if `sent` is NULL. Returns `length`, or a negative errno. */
int spidev_bus_transfer(struct spidev_bus *bus, const uint8_t *sent, size_t length);
