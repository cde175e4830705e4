#include "input/spi/virtual_spi.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/spi/spi_source.h"

static struct word_counts read_counts(void)
{
	struct word_counts counts = {0};
	int fd = open(VIRTUAL_SPI_COUNTS, O_RDONLY | O_CLOEXEC);

	if (fd >= 0 && read(fd, &counts, sizeof(counts)) != sizeof(counts))
		counts = (struct word_counts){0};
	if (fd >= 0)
		close(fd);
	return counts;
}

void virtual_spi_report(json_t *devices)
{
	struct spi_source source = {
		.state = {"spi-virtual", PRESENCE_ABSENT, "beamd-spidev.service is not running"}};
	struct stat node;

	if (stat(VIRTUAL_SPI_BUS "0", &node) == 0 && S_ISCHR(node.st_mode)) {
		source.state = (struct device_state){"spi-virtual", PRESENCE_PRESENT,
						     VIRTUAL_SPI_BUS "0 and " VIRTUAL_SPI_BUS "1"};
		source.counts = read_counts();
	}
	spi_source_report(&source, devices);
}
