/*
 * Reads sysfs and /proc alone: merely opening a card that has no
 * master would make us its master.
 */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-login.h>
#include <unistd.h>

#include "base/text_file.h"
#include "beamctl/doctor/programs.h"
#include "beamctl/doctor/report.h"

static bool is_connected(const char *connector_path)
{
	char path[PATH_MAX], status[16] = "";

	snprintf(path, sizeof(path), "%s/status", connector_path);
	/* "unknown" is what a VGA socket with no way to tell says. */
	return small_file_read(path, status, sizeof(status) - 1) > 0 &&
	       strcmp(status, "disconnected\n") != 0;
}

/* logind tells any user, where /proc shows only one's own programs. */
static bool desktop_is_in_front(void)
{
	char *session = NULL, *type = NULL;
	bool desktop = sd_seat_get_active("seat0", &session, NULL) >= 0 &&
		       sd_session_get_type(session, &type) >= 0 &&
		       (strcmp(type, "wayland") == 0 || strcmp(type, "x11") == 0);

	free(type);
	free(session);
	return desktop;
}

/* `connector` is such as card0-HDMI-A-1. */
static void check_screen(struct report *report, const char *connector)
{
	int card_length = (int)strcspn(connector, "-");
	const char *socket = connector + card_length + 1;
	char card[64];

	snprintf(card, sizeof(card), "/dev/dri/%.*s", card_length, connector);

	struct holders holders = program_find_holders(card);
	if (holders.count == 0 && !desktop_is_in_front()) {
		report_add(report, SEVERITY_OK, "screen", "%s on %s, held by no other program%s",
			   socket, card, geteuid() == 0 ? "" : " of yours; sudo shows everyone's");
		return;
	}
	report_add(report, report_severity(report, "display"), "screen", "%s on %s is held by %s",
		   socket, card, holders.count ? holders.names : "the desktop");
	report_advise("to give beamd the whole screen, stop that; for a desktop, 'sudo systemctl "
		      "set-default multi-user.target' and reboot");
}

static void explain_no_card(struct report *report)
{
	if (access("/dev/fb0", F_OK) == 0) {
		report_add(
			report, SEVERITY_NOTE, "screen",
			"no DRM card has an output, but there is /dev/fb0, which can't set modes");
	} else {
		report_add(report, report_severity(report, "display"), "screen",
			   "no DRM card has an output");
	}
	report_advise("on a Pi, put dtoverlay=vc4-kms-v3d in /boot/firmware/config.txt and reboot; "
		      "elsewhere, try beamd --output terminal");
}

void check_display(struct report *report)
{
	glob_t connectors;
	int screens = 0;

	if (glob("/sys/class/drm/card*-*", 0, NULL, &connectors) != 0) {
		explain_no_card(report);
		return;
	}
	for (size_t i = 0; i < connectors.gl_pathc; i++) {
		const char *path = connectors.gl_pathv[i];

		if (strstr(path, "-Writeback-") || !is_connected(path))
			continue;
		check_screen(report, basename(path));
		screens++;
	}
	globfree(&connectors);
	if (screens > 0)
		return;
	report_add(report, report_severity(report, "display"), "screen", "none is connected");
	report_advise("switch it on and check the cable; on a Pi, video=HDMI-A-1:640x480@60D in "
		      "/boot/firmware/cmdline.txt forces the output on");
}
