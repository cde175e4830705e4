#include "input/spi/spi_decoder.h"

#include <string.h>

#include "base/clock.h"

#define HOLD_NS (10 * NS_PER_US)

static bool is_selected(const struct spi_decoder *decoder, enum raybox_port port)
{
	return !decoder->levels[SPI_WIRE_SELECT + port];
}

static void damage(struct spi_decoder *decoder)
{
	for (int port = 0; port < RAYBOX_PORTS; port++)
		decoder->selections[port].damaged |= is_selected(decoder, port);
}

static void finish(struct spi_decoder *decoder, enum raybox_port port)
{
	struct spi_selection *selection = &decoder->selections[port];
	uint64_t word_bits = (uint64_t)raybox_word_bits(port);
	uint64_t bits = selection->bits;

	if (selection->damaged || (bits % 8 != 0 && bits % word_bits != 0))
		decoder->source->counts.dropped += bits < word_bits ? 1 : bits / word_bits;
	else
		spi_source_deliver(decoder->source, port, selection->bytes, (size_t)bits);
	selection->bits = 0;
	selection->damaged = false;
}

static void shift(struct spi_decoder *decoder, struct spi_selection *selection)
{
	if (selection->bits >= 8 * sizeof(selection->bytes) || decoder->mosi_unknown)
		selection->damaged = true;
	else
		spi_bit_append(selection->bytes, (size_t)selection->bits,
			       decoder->levels[SPI_WIRE_MOSI]);
	selection->bits++;
}

static void on_clock_rise(struct spi_decoder *decoder, uint64_t when_ns)
{
	decoder->last_rise_ns = when_ns;
	for (int port = 0; port < RAYBOX_PORTS; port++)
		if (is_selected(decoder, port))
			shift(decoder, &decoder->selections[port]);
}

static void on_data(struct spi_decoder *decoder, const struct gpio_edge *edge)
{
	if (decoder->levels[SPI_WIRE_SCLK] && edge->when_ns - decoder->last_rise_ns < HOLD_NS)
		damage(decoder);
	decoder->mosi_unknown = edge->after_loss;
}

static void on_select(struct spi_decoder *decoder, enum raybox_port port, bool rising, bool suspect)
{
	struct spi_selection *selection = &decoder->selections[port];

	selection->damaged |= suspect;
	if (rising || is_selected(decoder, port))
		finish(decoder, port);
	selection->damaged = !rising && suspect;
}

void spi_decoder_take(struct spi_decoder *decoder, const struct gpio_edge *edge)
{
	int wire = 0;

	while (wire < SPI_WIRES && decoder->lines[wire] != edge->line)
		wire++;
	if (wire == SPI_WIRES)
		return;

	bool suspect = edge->after_loss || edge->rising == decoder->levels[wire] ||
		       edge->when_ns < decoder->last_edge_ns;
	if (suspect)
		damage(decoder);
	decoder->mosi_unknown |= edge->after_loss;
	decoder->last_edge_ns = edge->when_ns;

	if (wire == SPI_WIRE_MOSI)
		on_data(decoder, edge);
	else if (wire != SPI_WIRE_SCLK)
		on_select(decoder, wire - SPI_WIRE_SELECT, edge->rising, suspect);
	else if (edge->rising)
		on_clock_rise(decoder, edge->when_ns);
	decoder->levels[wire] = edge->rising;
}

void spi_decoder_learn_mosi(struct spi_decoder *decoder, bool level)
{
	decoder->levels[SPI_WIRE_MOSI] = level;
	decoder->mosi_unknown = false;
}

void spi_decoder_start(struct spi_decoder *decoder, const bool levels[SPI_WIRES])
{
	memcpy(decoder->levels, levels, sizeof(decoder->levels));
	decoder->mosi_unknown = false;
	damage(decoder);
}

void spi_decoder_stop(struct spi_decoder *decoder)
{
	damage(decoder);
	for (int port = 0; port < RAYBOX_PORTS; port++)
		finish(decoder, port);
}
