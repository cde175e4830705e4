#include "base/spidev.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <linux/spi/spidev.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <systemd/sd-device.h>
#include <unistd.h>

void spidev_report_failure(const char *path, int error, struct device_state *state)
{
	if (error == -ENOENT || error == -ENXIO || error == -ENODEV || error == -ESHUTDOWN)
		device_state_set(state, PRESENCE_ABSENT,
				 "there is no %s; enable its bus in config.txt", path);
	else if (error == -EACCES || error == -EPERM)
		device_state_set(state, PRESENCE_BLOCKED,
				 "no permission to open %s; join the group that owns it", path);
	else if (error == -ENOTTY || error == -EISDIR)
		device_state_set(state, PRESENCE_BLOCKED, "%s is not a spidev device", path);
	else
		device_state_set(state, PRESENCE_BLOCKED, "can't use %s: %s", path,
				 strerror(-error));
}

static int set_up(int fd, int mode, uint32_t speed_hz)
{
	uint8_t mode_bits = (uint8_t)mode;
	uint8_t word_bits = 8;

	if (ioctl(fd, SPI_IOC_WR_MODE, &mode_bits) < 0 ||
	    ioctl(fd, SPI_IOC_WR_BITS_PER_WORD, &word_bits) < 0 ||
	    (speed_hz > 0 && ioctl(fd, SPI_IOC_WR_MAX_SPEED_HZ, &speed_hz) < 0))
		return -errno;
	return 0;
}

bool spidev_is_boot_flash(const char *path)
{
	const char *name = basename(path);
	sd_device *device = NULL;
	struct stat node;

	if (stat(path, &node) == 0 && sd_device_new_from_stat_rdev(&device, &node) >= 0)
		sd_device_get_sysname(device, &name);

	bool is_flash = strcmp(name, "spi10") == 0 || fnmatch("spidev10.*", name, 0) == 0;
	sd_device_unref(device);
	return is_flash;
}

int spidev_open(const char *path, int mode, uint32_t speed_hz, struct device_state *state)
{
	if (spidev_is_boot_flash(path)) {
		device_state_set(
			state, PRESENCE_BLOCKED,
			"%s is a Pi 5's boot flash, which beamd never opens; the header's bus "
			"is /dev/spidev0.0, with dtparam=spi=on in config.txt",
			path);
		return -EPERM;
	}

	/* spidev ignores O_NONBLOCK, which keeps a mistaken path, such as a tty's, from hanging. */
	int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	int error = fd < 0 ? -errno : set_up(fd, mode, speed_hz);

	if (error == 0)
		return fd;
	if (fd >= 0)
		close(fd);
	spidev_report_failure(path, error, state);
	return error;
}
