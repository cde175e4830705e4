#include "link/board_finder.h"

#include <errno.h>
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

static int collect(sd_device_enumerator *ttys, struct board_candidate *candidates)
{
	int count = 0, error;

	if ((error = sd_device_enumerator_add_match_subsystem(ttys, "tty", true)) < 0 ||
	    (error = sd_device_enumerator_add_match_sysname(ttys, "ttyACM*")) < 0 ||
	    (error = sd_device_enumerator_allow_uninitialized(ttys)) < 0)
		return error;
	for (sd_device *tty = sd_device_enumerator_get_device_first(ttys);
	     tty && count < BOARD_CANDIDATES_MAX; tty = sd_device_enumerator_get_device_next(ttys))
		count += describe(tty, &candidates[count]);
	return count;
}

int board_find_all(struct board_candidate candidates[BOARD_CANDIDATES_MAX])
{
	sd_device_enumerator *ttys;
	int result = sd_device_enumerator_new(&ttys);

	if (result < 0)
		return result;
	result = collect(ttys, candidates);
	sd_device_enumerator_unref(ttys);
	return result;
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
	return count < 0 ? count : -ENODEV;
}

bool board_serial_is_plain(const char *serial)
{
	size_t length = strspn(serial, "0123456789abcdefghijklmnopqrstuvwxyz"
				       "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_");

	return length > 0 && serial[length] == '\0' &&
	       length < sizeof(((struct link_settings *)0)->board);
}
