#include "link/board_finder.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <systemd/sd-device.h>

#include "base/text.h"
#include "link/link.h"

static const char *attribute(sd_device *device, const char *name)
{
	const char *value;

	return sd_device_get_sysattr_value(device, name, &value) >= 0 ? value : "";
}

static bool describe(sd_device *tty, struct board_candidate *candidate)
{
	sd_device *usb;
	const char *path;

	if (sd_device_get_parent_with_subsystem_devtype(tty, "usb", "usb_device", &usb) < 0 ||
	    strcmp(attribute(usb, "idVendor"), "2e8a") != 0 ||
	    strcmp(attribute(usb, "idProduct"), "0005") != 0 ||
	    sd_device_get_devname(tty, &path) < 0)
		return false;
	snprintf(candidate->tty, sizeof(candidate->tty), "%s", path);
	snprintf(candidate->serial, sizeof(candidate->serial), "%s", attribute(usb, "serial"));
	text_make_printable(candidate->serial);
	return true;
}

int board_find_all(struct board_candidate candidates[BOARD_CANDIDATES_MAX])
{
	glob_t ttys = {0};
	int count = 0;

	glob("/sys/class/tty/ttyACM*", 0, NULL, &ttys);
	for (size_t i = 0; i < ttys.gl_pathc && count < BOARD_CANDIDATES_MAX; i++) {
		sd_device *tty = NULL;

		if (sd_device_new_from_syspath(&tty, ttys.gl_pathv[i]) >= 0)
			count += describe(tty, &candidates[count]);
		sd_device_unref(tty);
	}
	globfree(&ttys);
	return count;
}

int board_find(const char *serial, struct board_candidate *found)
{
	struct board_candidate candidates[BOARD_CANDIDATES_MAX];
	int count = board_find_all(candidates);

	for (int i = 0; i < count; i++) {
		if (strcasecmp(candidates[i].serial, serial) == 0) {
			*found = candidates[i];
			return 0;
		}
	}
	return -ENODEV;
}

bool board_serial_is_plain(const char *serial)
{
	size_t length = strspn(serial, "0123456789abcdefghijklmnopqrstuvwxyz"
				       "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_");

	return length > 0 && serial[length] == '\0' &&
	       length < sizeof(((struct link_settings *)0)->board);
}
