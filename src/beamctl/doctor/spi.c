/* The SPI devices that exist, against the overlays that the Pi's firmware is asked for. */
#include <fnmatch.h>
#include <glob.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "beamctl/doctor/checkup.h"

#define BOOT_CONFIG "/boot/firmware/config.txt"

/* Lines under a filter such as [pi4] are passed over: only the firmware knows which apply. */
struct overlays {
	char spi[100]; /* the line that turns on SPI0 or SPI1 */
	bool vga666;
};

static bool matches(const char *pattern, const char *text)
{
	return fnmatch(pattern, text, 0) == 0;
}

static int read_setting(void *user, const char *filter, const char *key, const char *value)
{
	struct overlays *overlays = user;
	bool overlay = strcmp(key, "dtoverlay") == 0, parameter = strcmp(key, "dtparam") == 0;

	if (*filter && strcasecmp(filter, "all") != 0)
		return 1;
	if ((parameter && matches("*spi=on*", value)) || (overlay && matches("spi[01]-*", value)))
		snprintf(overlays->spi, sizeof(overlays->spi), "%s=%s", key, value);
	if (parameter && matches("*spi=off*", value) && matches("dtparam=*", overlays->spi))
		overlays->spi[0] = '\0';
	overlays->vga666 |= overlay && matches("*vga666*", value);
	return 1;
}

static size_t list_names(const char *pattern, char *list, size_t size)
{
	glob_t found;
	size_t count = 0;

	list[0] = '\0';
	if (glob(pattern, 0, NULL, &found) != 0)
		return 0;
	for (; count < found.gl_pathc; count++)
		snprintf(list + strlen(list), size - strlen(list), "%s%s", count ? ", " : "",
			 basename(found.gl_pathv[count]));
	globfree(&found);
	return count;
}

static void report_no_device(struct checkup *checkup, const struct overlays *overlays)
{
	bool needed = obstacle_to(checkup, "spi-target") == VERDICT_WRONG ||
		      obstacle_to(checkup, "spi-register-target") == VERDICT_WRONG ||
		      obstacle_to(checkup, "chip") == VERDICT_WRONG;
	char buses[200];

	checkup_say(checkup, needed ? VERDICT_WRONG : VERDICT_NOTE, "spi",
		    "no real spidev device, which %s",
		    needed ? "the configuration names" : "only a wired chip or [spi] target needs");
	if (list_names("/sys/class/spi_master/*", buses, sizeof(buses)) > 0)
		checkup_advise(
			"there is an SPI bus: sudo modprobe spidev, or remove the overlay that "
			"gives it to another driver");
	else if (overlays->spi[0])
		checkup_advise("reboot, for %s in " BOOT_CONFIG " to take effect", overlays->spi);
	else
		checkup_advise("on a Pi, put dtparam=spi=on in " BOOT_CONFIG " and reboot");
}

void check_spi(struct checkup *checkup)
{
	struct overlays overlays = {0};
	char devices[400];

	ini_parse(BOOT_CONFIG, read_setting, &overlays);
	if (overlays.vga666 && overlays.spi[0]) {
		checkup_say(checkup, VERDICT_WRONG, "spi",
			    "%s wants pins that the VGA666 overlay takes (GPIO 2 to 21)",
			    overlays.spi);
		checkup_advise("remove one of the two from " BOOT_CONFIG " and reboot");
	} else if (list_names("/sys/class/spidev/*", devices, sizeof(devices)) > 0) {
		checkup_say(checkup, VERDICT_OK, "spi", "real devices in /dev: %s", devices);
	} else {
		report_no_device(checkup, &overlays);
	}
}
