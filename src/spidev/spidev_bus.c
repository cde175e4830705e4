#include "spidev/spidev_bus.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum {
	WORD_BITS_MAX = 32,
	/* spidev rounds buffers up to the DMA alignment. ARM's is larger: this is lenient. */
	BUFFER_ALIGNMENT = 8,
};

/* BCM2835_SPI_MODE_BITS, in the driver of the Zero and the Pi 1 to 4. */
#define MODES_TAKEN (SPI_CPOL | SPI_CPHA | SPI_CS_HIGH | SPI_NO_CS | SPI_3WIRE)
#define MODES_TX_WIDE (SPI_TX_DUAL | SPI_TX_QUAD)
#define MODES_RX_WIDE (SPI_RX_DUAL | SPI_RX_QUAD)
#define MODES_IGNORED (MODES_TX_WIDE | MODES_RX_WIDE | SPI_TX_OCTAL | SPI_RX_OCTAL)

void spidev_bus_init(struct spidev_bus *bus, enum raybox_port port, spidev_deliver *deliver,
		     void *user)
{
	*bus = (struct spidev_bus){
		.port = port,
		.deliver = deliver,
		.user = user,
		.speed_hz = SPIDEV_SPEED_HZ,
		.bits_per_word = 8,
	};
}

/* Delivers the whole words that are held. If that fails, the select rises, as in the kernel. */
static int flush(struct spidev_bus *bus, bool deselect)
{
	size_t word_bits = (size_t)raybox_word_bits(bus->port);
	size_t spare_bits = bus->held_bits % word_bits;
	size_t whole_bits = bus->held_bits - spare_bits;
	struct word_counts counts = {
		.taken = whole_bits / word_bits,
		.dropped = deselect && spi_cuts_word_short(bus->port, bus->selected_bits),
	};
	int error = 0;

	if (counts.taken > 0 || counts.dropped > 0)
		error = bus->deliver(bus->user, bus->port, bus->held, (whole_bits + 7) / 8, counts);
	if (deselect || error < 0)
		bus->selected_bits = spare_bits = 0;
	for (size_t i = 0; whole_bits > 0 && i < spare_bits; i++)
		spi_bit_append(bus->held, i, spi_bit_get(bus->held, whole_bits + i));
	bus->held_bits = spare_bits;
	return error;
}

void spidev_bus_open(struct spidev_bus *bus)
{
	bus->users++;
}

void spidev_bus_close(struct spidev_bus *bus)
{
	/* Unlike the kernel, it lets go of the select: a killed script can't misalign the next. */
	if (--bus->users == 0)
		spidev_bus_set(bus, SPI_IOC_WR_MAX_SPEED_HZ, SPIDEV_SPEED_HZ);
}

int spidev_bus_set(struct spidev_bus *bus, unsigned command, uint32_t value)
{
	if (command == SPI_IOC_WR_BITS_PER_WORD) {
		if (value > WORD_BITS_MAX)
			return -EINVAL;
		bus->bits_per_word = value ? (uint8_t)value : 8;
	} else if (command == SPI_IOC_WR_MAX_SPEED_HZ) {
		if (value == 0)
			return -EINVAL;
		bus->speed_hz = value;
	} else {
		uint32_t mode = command != SPI_IOC_WR_LSB_FIRST
					? value
					: bus->mode | (value ? SPI_LSB_FIRST : 0);

		if (mode & ~(MODES_TAKEN | MODES_IGNORED) ||
		    (mode & MODES_TX_WIDE) == MODES_TX_WIDE ||
		    (mode & MODES_RX_WIDE) == MODES_RX_WIDE ||
		    (mode & SPI_3WIRE && mode & MODES_IGNORED))
			return -EINVAL;
		bus->mode = mode & MODES_TAKEN;
	}
	/* Any change of settings raises the select. No whole word waits then, so none is lost. */
	flush(bus, true);
	return 0;
}

int spidev_check_sizes(const struct spi_ioc_transfer *transfers, size_t count)
{
	uint64_t total = 0, sent = 0, received = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t length = transfers[i].len;
		uint64_t aligned =
			(length + BUFFER_ALIGNMENT - 1) / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT;

		total += length;
		sent += transfers[i].tx_buf ? aligned : 0;
		received += transfers[i].rx_buf ? aligned : 0;
	}
	return total > INT_MAX || sent > SPIDEV_BUFSIZ || received > SPIDEV_BUFSIZ ? -EMSGSIZE : 0;
}

static int bits_per_word(const struct spidev_bus *bus, const struct spi_ioc_transfer *transfer)
{
	return transfer->bits_per_word ? transfer->bits_per_word : bus->bits_per_word;
}

/* A word lies in the low bits of a native integer of this size. */
static size_t bytes_per_word(int bits)
{
	return bits <= 8 ? 1 : bits <= 16 ? 2 : 4;
}

static bool is_valid(const struct spidev_bus *bus, const struct spi_ioc_transfer *transfer)
{
	int bits = bits_per_word(bus, transfer);

	return bits <= WORD_BITS_MAX && transfer->len % bytes_per_word(bits) == 0 &&
	       !(bus->mode & SPI_3WIRE && transfer->tx_buf && transfer->rx_buf) &&
	       !(transfer->tx_buf && transfer->tx_nbits > 1) &&
	       !(transfer->rx_buf && transfer->rx_nbits > 1);
}

static uint32_t load_word(const uint8_t *bytes, size_t size)
{
	union {
		uint8_t one;
		uint16_t two;
		uint32_t four;
	} word;

	memcpy(&word, bytes, size);
	return size == 1 ? word.one : size == 2 ? word.two : word.four;
}

static int shift_word(struct spidev_bus *bus, uint32_t word, int bits)
{
	int error = bus->held_bits + (size_t)bits > 8 * sizeof(bus->held) ? flush(bus, false) : 0;

	while (error == 0 && bits-- > 0) {
		spi_bit_append(bus->held, bus->held_bits++, word >> bits & 1);
		bus->selected_bits++;
	}
	return error;
}

static int shift_transfer(struct spidev_bus *bus, const struct spi_ioc_transfer *transfer,
			  const uint8_t *sent)
{
	int bits = bits_per_word(bus, transfer);
	size_t size = bytes_per_word(bits);
	int error = 0;

	/* On a wire a read would send zeros, and ten of those are a POV that shows nothing. */
	if (!transfer->tx_buf)
		return 0;
	for (size_t at = 0; at < transfer->len && error == 0; at += size)
		error = shift_word(bus, load_word(sent + at, size), bits);
	return error;
}

int spidev_bus_run(struct spidev_bus *bus, const struct spi_ioc_transfer *transfers, size_t count,
		   const uint8_t *sent)
{
	int total = 0, error = 0;

	for (size_t i = 0; i < count; i++)
		if (!is_valid(bus, &transfers[i]))
			return -EINVAL;
	for (size_t i = 0; i < count && error == 0; i++) {
		bool last = i == count - 1, change = transfers[i].cs_change;

		error = shift_transfer(bus, &transfers[i], sent);
		/* cs_change raises the select between transfers, but holds it after the last. */
		if (error == 0 && (last || change))
			error = flush(bus, last != change);
		if (transfers[i].tx_buf)
			sent += transfers[i].len;
		total += (int)transfers[i].len;
	}
	return error < 0 ? error : total;
}

int spidev_bus_transfer(struct spidev_bus *bus, const uint8_t *sent, size_t length)
{
	struct spi_ioc_transfer transfer = {
		.tx_buf = sent != NULL,
		.rx_buf = sent == NULL,
		.len = (uint32_t)length,
	};

	return length > SPIDEV_BUFSIZ ? -EMSGSIZE : spidev_bus_run(bus, &transfer, 1, sent);
}
