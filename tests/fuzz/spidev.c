/*
 * Calls to the virtual spidev, with the kernel's part played here. The input is a run of calls:
 * a `struct header`, and then the caller's memory, from which every round takes what it asks for.
 */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "spidev/spidev_ioctl.h"

enum {
	FLAG_NARROW = 1 << 0,
	FLAG_REOPEN = 1 << 1,
	FLAG_WRITE = 1 << 2,  /* write() in place of ioctl() */
	FLAG_SHIFTY = 1 << 3, /* the memory changes between rounds */
	ROUNDS_MAX = 3,
};

struct header {
	uint32_t command;
	uint16_t memory_size, flags;
};

static int deliver(void *user, enum raybox_port port, const uint8_t *bytes, size_t length,
		   struct word_counts counts)
{
	uint8_t copy[SPIDEV_BUFSIZ];

	assert(length <= sizeof(copy));
	if (length > 0)
		memcpy(copy, bytes, length);
	return 0;
}

static size_t size_of(const struct iovec *parts, size_t count)
{
	size_t size = 0;

	for (size_t i = 0; i < count; i++)
		size += parts[i].iov_len;
	return size;
}

static void call_ioctl(struct spidev_bus *bus, struct header header, const uint8_t *memory)
{
	struct spidev_call call = {header.command, 0x1000, header.flags & FLAG_NARROW, NULL, 0, 0};
	static struct spidev_answer answer;
	bool shifty = header.flags & FLAG_SHIFTY;

	for (size_t round = 0; round < ROUNDS_MAX; round++) {
		uint8_t *in = malloc(call.in_size + !call.in_size);

		for (size_t i = 0; i < call.in_size; i++)
			in[i] = header.memory_size
					? memory[(i + shifty * round) % header.memory_size]
					: 0;
		call.in = in;
		spidev_ioctl(bus, &call, &answer);
		free(in);
		if (!answer.retry)
			return;
		assert(answer.in_count + answer.out_count <= SPIDEV_PARTS_MAX);
		call.in_size = size_of(answer.in, answer.in_count);
		call.out_size = size_of(answer.out, answer.out_count);
		assert(call.in_size <= _IOC_SIZEMASK + SPIDEV_BUFSIZ &&
		       call.out_size <= SPIDEV_BUFSIZ);
	}
	assert(shifty);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct spidev_bus bus;
	struct header header;

	spidev_bus_init(&bus, size % 2 ? RAYBOX_PORT_REGISTERS : RAYBOX_PORT_POV, deliver, NULL);
	spidev_bus_open(&bus);
	for (size_t at = 0; at + sizeof(header) <= size; at += header.memory_size) {
		memcpy(&header, data + at, sizeof(header));
		at += sizeof(header);
		header.memory_size = (uint16_t)int_min(header.memory_size, (int)(size - at));
		if (header.flags & FLAG_WRITE)
			spidev_bus_transfer(&bus, data + at, header.memory_size);
		else
			call_ioctl(&bus, header, data + at);
		assert(bus.held_bits <= 8 * sizeof(bus.held));
		if (header.flags & FLAG_REOPEN) {
			spidev_bus_close(&bus);
			spidev_bus_open(&bus);
		}
	}
	spidev_bus_close(&bus);
	return 0;
}
