/* What the daemon knows of the virtual spidev, a service of its own and a client of the socket. */
#pragma once

#include <jansson.h>
#include <stdint.h>

/* Followed by 0 for the POV port, or 1 for the registers. */
#define VIRTUAL_SPI_BUS "/dev/spidev9."

/* Words, as that service reports them with `tally`. */
struct word_tally {
	uint64_t taken, dropped;
};

/* Adds "spi-virtual" to `devices`. */
void virtual_spi_report(const struct word_tally *tally, json_t *devices);
