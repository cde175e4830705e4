/*
 * Turns GPIO edges into the bits of each select, and drops those that lost an edge.
 *
 * The kernel merges edges that come faster than it can serve them, and drops those that its queue
 * has no room for. SPI has no checksum, so a select's bits are held until it rises, and dropped if:
 *
 *   - a line rose twice running, or fell twice, which is how a merged pair is reported;
 *   - the kernel's queue was full, or an edge was reported out of order;
 *   - mosi changed so soon after sclk rose that their interrupts may have been served in turn;
 *   - the bits are neither whole bytes nor whole words. 79 bits would be a POV word and padding to
 *     the chip, but are far more likely to be ten bytes less a clock pulse.
 */
#pragma once

#include "base/gpio/gpio.h"
#include "input/spi/spi_source.h"

enum spi_wire {
	SPI_WIRE_SELECT, /* plus a port */
	SPI_WIRE_SCLK = SPI_WIRE_SELECT + RAYBOX_PORTS,
	SPI_WIRE_MOSI,
	SPI_WIRES,
};

struct spi_selection {
	uint64_t bits;
	bool damaged;
	uint8_t bytes[COMMAND_SPI_BYTES_MAX];
};

/* Set `source` and `lines`, and call spi_decoder_start(). */
struct spi_decoder {
	struct spi_source *source;
	int lines[SPI_WIRES]; /* a select may be GPIO_NONE */
	bool levels[SPI_WIRES];
	bool mosi_unknown; /* after a loss, until it next changes or is read */
	uint64_t last_edge_ns, last_rise_ns;
	struct spi_selection selections[RAYBOX_PORTS];
};

/* A select that is low already has lost its first bits. */
void spi_decoder_start(struct spi_decoder *decoder, const bool levels[SPI_WIRES]);

/* Takes edges in time order, and delivers or drops through `source` when a select rises. */
void spi_decoder_take(struct spi_decoder *decoder, const struct gpio_edge *edge);

/* Gives a level read from the line, for when it is unknown. */
void spi_decoder_learn_mosi(struct spi_decoder *decoder, bool level);

/* Counts what was under way as dropped. */
void spi_decoder_stop(struct spi_decoder *decoder);
