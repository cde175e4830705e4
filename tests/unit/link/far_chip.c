/*
 * The chip at the far end of a link, for tests/vm. Each line of standard input is one of
 *
 *   HEX               levels: ui_in, uio_in << 8, rst_n << 16
 *   shift PORT HEX    clock these bytes into port 0 or 1
 *   power             switch off and on
 *   registers         print "POV SKY FLOOR LEAK DEBUG" once they have settled
 *   frame             print the CRC-32 of the next frame on its output pins
 *   # ...             ignored
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "pin_bus.h"

static struct pin_bus bus;

static void print_registers(void)
{
	const struct raybox_registers *registers = &bus.chip.registers;

	pin_bus_settle(&bus);
	printf("%s %d %d %d %d\n", raybox_pov_hex(&registers->pov).text,
	       registers->value[RAYBOX_SKY], registers->value[RAYBOX_FLOOR],
	       registers->value[RAYBOX_LEAK], !!(bus.inputs.ui_in & RAYBOX_UI_DEBUG));
}

static void print_frame(void)
{
	uint16_t outputs[RAYBOX_LINE_CLOCKS];
	uint8_t colours[VGA_WIDTH];
	unsigned long crc = 0;

	pin_bus_settle(&bus);
	for (int y = 0; y < VGA_HEIGHT; y++) {
		raybox_record(&bus.chip, bus.inputs, RAYBOX_LINE_CLOCKS, outputs);
		for (int x = 0; x < VGA_WIDTH; x++)
			colours[x] = chip_colour(&raybox_chip, outputs[x]);
		crc = crc32(crc, colours, VGA_WIDTH);
	}
	printf("%08lx\n", crc);
}

static void shift(enum raybox_port port, const char *hex)
{
	for (; hex[0] > ' '; hex += 2) {
		uint8_t byte = (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);

		pin_bus_shift(&bus, port, &byte, 8);
	}
}

static void set_levels(unsigned long levels)
{
	pin_bus_set(&bus, (struct raybox_inputs){.ui_in = (uint8_t)levels,
						 .uio_in = (uint8_t)(levels >> 8),
						 .rst_n = levels >> 16 & 1});
}

int main(void)
{
	char line[256];

	setlinebuf(stdout);
	pin_bus_power_up(&bus);
	while (fgets(line, sizeof(line), stdin)) {
		if (strcmp(line, "registers\n") == 0)
			print_registers();
		else if (strcmp(line, "frame\n") == 0)
			print_frame();
		else if (strcmp(line, "power\n") == 0)
			pin_bus_power_up(&bus);
		else if (strncmp(line, "shift ", 6) == 0)
			shift((enum raybox_port)(line[6] - '0'), line + 8);
		else if (line[0] != '#')
			set_levels(strtoul(line, NULL, 16));
	}
	return 0;
}
