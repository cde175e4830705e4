#include "control/virtual_spi.h"

#include <stdbool.h>
#include <sys/stat.h>

#include "base/device_state.h"

void virtual_spi_report(const struct word_tally *tally, json_t *devices)
{
	static const struct device_state present = {"spi-virtual", PRESENCE_PRESENT,
						    VIRTUAL_SPI_BUS "0 and " VIRTUAL_SPI_BUS "1"};
	static const struct device_state absent = {"spi-virtual", PRESENCE_ABSENT,
						   "beamd-spidev.service is not running"};
	struct stat node;
	bool is_there = stat(VIRTUAL_SPI_BUS "0", &node) == 0 && S_ISCHR(node.st_mode);
	json_t *device = device_state_report(is_there ? &present : &absent, devices);

	json_object_set_new(device, "taken", json_integer((json_int_t)tally->taken));
	json_object_set_new(device, "dropped", json_integer((json_int_t)tally->dropped));
}
