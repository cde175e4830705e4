/* The ray caster's two SPI receivers, and the words that wait in them for the latch clock. */
#pragma once

#include "chips/raybox/registers.h"

/* One port's pins, as three bits in the order that both ui_in and uio_in have them. */
enum {
	RAYBOX_SPI_SCLK = 1 << 0,
	RAYBOX_SPI_MOSI = 1 << 1,
	RAYBOX_SPI_SS_N = 1 << 2,
};

struct raybox_receiver {
	uint64_t low;  /* the last 64 bits shifted in */
	uint16_t high; /* the 16 before those */
	uint16_t seen; /* the pins at the last three edges, a hex digit each, the latest lowest */
	uint8_t count;
	bool done;
};

struct raybox_spi {
	struct raybox_receiver receivers[RAYBOX_PORTS];
	struct raybox_registers waiting;
	bool pov_ready;
	bool pending[RAYBOX_REGISTERS];
};

/* Any number of edges with these pins, outside reset and the latch clock. */
void raybox_spi_run(struct raybox_spi *spi, const uint8_t pins[RAYBOX_PORTS], uint64_t edges);

/* One edge. `drop_pov` says that it is a latch clock with a demo input high. */
void raybox_spi_edge(struct raybox_spi *spi, const uint8_t pins[RAYBOX_PORTS], bool in_reset,
		     bool drop_pov);

/* Moves what waits into `registers`, as the latch clock does. Call it before that clock's edge. */
void raybox_spi_latch(struct raybox_spi *spi, struct raybox_registers *registers, bool take_pov);

/* See raybox_write(). */
size_t raybox_spi_write(struct raybox_spi *spi, enum raybox_port port, const uint8_t *bytes,
			size_t bits);
