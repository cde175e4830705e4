/* What the daemon says of its devices. Only it knows which of them are configured. */
#include <stdlib.h>
#include <string.h>

#include "beamctl/doctor/report.h"

static const struct kind {
	const char *prefix; /* of the device's name in `status` */
	bool optional;      /* looked for unasked, so it may be absent */
	const char *advice;
} kinds[] = {
	{"display", false, "see 'screen' below; if that is fine, check [display] in beamd.conf"},
	{"buttons", true, "see 'gpio' and 'permissions' below, or change [buttons] in beamd.conf"},
	{"input", true,
	 "put beamd's user in the group input, and stop any program that grabs keys"},
	{"spi-virtual", true, "sudo systemctl restart beamd-spidev"},
	{"spi", false, "see 'gpio' and 'spi' below, or change [spi] in beamd.conf"},
	{"chip", false,
	 "check the wires, see 'gpio' and 'spi' below, or change [chip] in beamd.conf"},
	{"board", false, "see 'usb' below; the cable must carry data, not just power"},
	{"", false, "read the daemon's log: journalctl -u beamd"},
};

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const struct kind *kind_of(const char *name)
{
	const struct kind *kind = kinds;

	while (!starts_with(name, kind->prefix))
		kind++;
	return kind;
}

static const char *text_of(const json_t *device, const char *key)
{
	const char *text = json_string_value(json_object_get(device, key));

	return text ? text : "";
}

static enum severity device_severity(const char *name, const json_t *device)
{
	const char *state = text_of(device, "state");

	if (strcmp(state, "present") == 0)
		return SEVERITY_OK;
	if (strcmp(state, "blocked") == 0 ||
	    (strcmp(state, "absent") == 0 && !kind_of(name)->optional))
		return SEVERITY_WRONG;
	return SEVERITY_NOTE;
}

void check_devices(struct report *report)
{
	const char *name;
	json_t *device;

	json_object_foreach (report->devices, name, device) {
		enum severity severity = device_severity(name, device);

		if (strcmp(text_of(device, "state"), "off") == 0)
			continue;
		report_add(report, severity, name, "%s", text_of(device, "detail"));
		if (severity == SEVERITY_WRONG)
			report_advise("%s", kind_of(name)->advice);
	}
}

/* With no daemon to ask: by default it takes the buttons, and the screen unless on a desktop. */
static bool is_used_by_default(const struct report *report, const char *device)
{
	bool on_desktop =
		!report->about_service && (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY"));

	return strcmp(device, "buttons") == 0 || (strcmp(device, "display") == 0 && !on_desktop);
}

enum severity report_severity(const struct report *report, const char *device)
{
	const char *name;
	json_t *each;

	json_object_foreach (report->devices, name, each)
		if (starts_with(name, device) && device_severity(name, each) == SEVERITY_WRONG)
			return SEVERITY_WRONG;
	return !report->devices && is_used_by_default(report, device) ? SEVERITY_WRONG
								      : SEVERITY_NOTE;
}
