#include "chips/raybox/spi.h"

#include <string.h>

enum {
	/* Three for a level to pass the synchronisers, and one to store the word that it ends. */
	SETTLING_EDGES = 4
};

static bool receiver_is_settled(const struct raybox_receiver *receiver, uint8_t pins)
{
	return receiver->seen == pins * 0x111 && !receiver->done;
}

/* Returns whether that was a word's last bit. */
static bool shift_in(struct raybox_receiver *receiver, enum raybox_port port, bool bit)
{
	receiver->high = (uint16_t)(receiver->high << 1 | receiver->low >> 63);
	receiver->low = receiver->low << 1 | bit;
	if (++receiver->count < raybox_word_bits(port))
		return false;
	receiver->count = 0;
	return true;
}

static struct raybox_pov received_pov(const struct raybox_receiver *receiver)
{
	enum {
		PADDING = 8 * RAYBOX_POV_BYTES - RAYBOX_POV_BITS
	};
	uint64_t high = (uint64_t)receiver->high << PADDING | receiver->low >> (64 - PADDING);
	uint8_t word[RAYBOX_POV_BYTES] = {(uint8_t)(high >> 8), (uint8_t)high};

	for (int i = 0; i < 8; i++)
		word[2 + i] = (uint8_t)(receiver->low << PADDING >> (56 - 8 * i));
	return raybox_pov_unpack(word);
}

static void store_word(struct raybox_spi *spi, enum raybox_port port)
{
	const struct raybox_receiver *receiver = &spi->receivers[port];
	unsigned command = receiver->low >> 6 & 15;

	if (port == RAYBOX_PORT_POV) {
		spi->waiting.pov = received_pov(receiver);
		spi->pov_ready = true;
	} else if (command < RAYBOX_REGISTERS) {
		spi->waiting.value[command] = receiver->low & 63;
		spi->pending[command] = true;
	}
}

/* The synchronisers delay each pin by two clocks. Returns whether a word's last bit came in. */
static bool sample(struct raybox_receiver *receiver, enum raybox_port port, uint8_t pins)
{
	unsigned now = receiver->seen >> 4, before = receiver->seen >> 8;

	receiver->seen = (receiver->seen << 4 | pins) & 0xfff;
	if (now & RAYBOX_SPI_SS_N)
		receiver->count = 0;
	else if (now & ~before & RAYBOX_SPI_SCLK)
		return shift_in(receiver, port, now & RAYBOX_SPI_MOSI);
	return false;
}

static inline void port_edge(struct raybox_spi *spi, enum raybox_port port, uint8_t pins,
			     bool in_reset)
{
	struct raybox_receiver *receiver = &spi->receivers[port];

	if (receiver->done && !in_reset)
		store_word(spi, port);

	bool word_ended = sample(receiver, port, pins);
	if (!in_reset)
		receiver->done = word_ended && !receiver->done;
}

void raybox_spi_run(struct raybox_spi *spi, const uint8_t pins[RAYBOX_PORTS], uint64_t edges)
{
	for (enum raybox_port port = 0; port < RAYBOX_PORTS; port++)
		if (!receiver_is_settled(&spi->receivers[port], pins[port]))
			for (uint64_t i = 0; i < edges && i < SETTLING_EDGES; i++)
				port_edge(spi, port, pins[port], false);
}

void raybox_spi_edge(struct raybox_spi *spi, const uint8_t pins[RAYBOX_PORTS], bool in_reset,
		     bool drop_pov)
{
	for (enum raybox_port port = 0; port < RAYBOX_PORTS; port++)
		port_edge(spi, port, pins[port], in_reset);
	if (in_reset || drop_pov)
		spi->pov_ready = false;
	if (in_reset) {
		memset(spi->pending, 0, sizeof(spi->pending));
		/* The design has no reset for the POV port's. */
		spi->receivers[RAYBOX_PORT_REGISTERS].done = false;
	}
}

void raybox_spi_latch(struct raybox_spi *spi, struct raybox_registers *registers, bool take_pov)
{
	if (take_pov && spi->pov_ready)
		registers->pov = spi->waiting.pov;
	for (int i = 0; i < RAYBOX_REGISTERS; i++) {
		if (spi->pending[i])
			registers->value[i] = spi->waiting.value[i];
		spi->pending[i] = false;
	}
}

size_t raybox_spi_write(struct raybox_spi *spi, enum raybox_port port, const uint8_t *bytes,
			size_t bits)
{
	/* A copy, which can stay in registers. */
	struct raybox_receiver receiver = spi->receivers[port];
	size_t words = 0;

	receiver.count = 0;
	for (size_t i = 0; i < bits; i++) {
		if (shift_in(&receiver, port, bytes[i / 8] << i % 8 & 0x80)) {
			spi->receivers[port] = receiver;
			store_word(spi, port);
			words++;
		}
	}
	receiver.count = 0;
	spi->receivers[port] = receiver;
	return words;
}
