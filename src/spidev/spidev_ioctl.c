#include "spidev/spidev_ioctl.h"

#include <errno.h>
#include <string.h>

enum {
	TRANSFERS_MAX = _IOC_SIZEMASK / sizeof(struct spi_ioc_transfer)
};

static struct iovec part(const struct spidev_call *call, uint64_t address, size_t size)
{
	uintptr_t base = call->narrow ? (uint32_t)address : (uintptr_t)address;

	return (struct iovec){(void *)base, size};
}

static size_t total_size(const struct iovec *parts, size_t count)
{
	size_t size = 0;

	for (size_t i = 0; i < count; i++)
		size += parts[i].iov_len;
	return size;
}

/* Whether the call came with the parts listed so far. If not, they are asked for. */
static bool has_parts(const struct spidev_call *call, struct spidev_answer *answer)
{
	answer->retry = call->in_size != total_size(answer->in, answer->in_count) ||
			call->out_size != total_size(answer->out, answer->out_count);
	return !answer->retry;
}

static int read_setting(const struct spidev_call *call, struct spidev_answer *answer,
			uint32_t value)
{
	size_t size = _IOC_SIZE(call->command);

	answer->out[answer->out_count++] = part(call, call->argument, size);
	if (size == 1)
		answer->bytes[0] = (uint8_t)value;
	else
		memcpy(answer->bytes, &value, sizeof(value));
	has_parts(call, answer);
	return 0;
}

static int write_setting(struct spidev_bus *bus, const struct spidev_call *call,
			 struct spidev_answer *answer)
{
	size_t size = _IOC_SIZE(call->command);
	uint32_t value;

	answer->in[answer->in_count++] = part(call, call->argument, size);
	if (!has_parts(call, answer))
		return 0;
	if (size == 1)
		value = *(const uint8_t *)call->in;
	else
		memcpy(&value, call->in, sizeof(value));

	return spidev_bus_set(bus, call->command, value);
}

static int list_buffers(const struct spidev_call *call, const struct spi_ioc_transfer *transfers,
			size_t count, struct spidev_answer *answer)
{
	for (const struct spi_ioc_transfer *at = transfers; at < transfers + count; at++) {
		bool sends = at->tx_buf && at->len, receives = at->rx_buf && at->len;

		if (answer->in_count + answer->out_count + sends + receives > SPIDEV_PARTS_MAX)
			return -EMSGSIZE;
		if (sends)
			answer->in[answer->in_count++] = part(call, at->tx_buf, at->len);
		if (receives)
			answer->out[answer->out_count++] = part(call, at->rx_buf, at->len);
	}
	return 0;
}

static int run_message(struct spidev_bus *bus, const struct spidev_call *call,
		       struct spidev_answer *answer)
{
	struct spi_ioc_transfer transfers[TRANSFERS_MAX];
	size_t size = _IOC_SIZE(call->command), count = size / sizeof(*transfers);

	if (size % sizeof(*transfers) != 0)
		return -EINVAL;
	if (count > 0)
		answer->in[answer->in_count++] = part(call, call->argument, size);
	if (count == 0 || call->in_size < size) {
		has_parts(call, answer);
		return 0;
	}
	memcpy(transfers, call->in, size);

	int error = spidev_check_sizes(transfers, count);
	if (error == 0)
		error = list_buffers(call, transfers, count, answer);
	if (error < 0 || !has_parts(call, answer))
		return error;
	memset(answer->bytes, 0, call->out_size);
	return spidev_bus_run(bus, transfers, count, (const uint8_t *)call->in + size);
}

int spidev_ioctl(struct spidev_bus *bus, const struct spidev_call *call,
		 struct spidev_answer *answer)
{
	answer->retry = false;
	answer->in_count = answer->out_count = 0;

	switch (call->command) {
	case SPI_IOC_RD_MODE:
	case SPI_IOC_RD_MODE32:
		return read_setting(call, answer, bus->mode);
	case SPI_IOC_RD_LSB_FIRST:
		return read_setting(call, answer, 0);
	case SPI_IOC_RD_BITS_PER_WORD:
		return read_setting(call, answer, bus->bits_per_word);
	case SPI_IOC_RD_MAX_SPEED_HZ:
		return read_setting(call, answer, bus->speed_hz);
	case SPI_IOC_WR_MODE:
	case SPI_IOC_WR_MODE32:
	case SPI_IOC_WR_LSB_FIRST:
	case SPI_IOC_WR_BITS_PER_WORD:
	case SPI_IOC_WR_MAX_SPEED_HZ:
		return write_setting(bus, call, answer);
	default:
		if ((call->command & ~(unsigned)IOCSIZE_MASK) !=
		    _IOC(_IOC_WRITE, SPI_IOC_MAGIC, 0, 0))
			return -ENOTTY;
		return run_message(bus, call, answer);
	}
}
