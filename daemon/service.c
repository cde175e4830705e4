#include "service.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <systemd/sd-daemon.h>

#include "base/clock.h"

void service_ready(const struct daemon *daemon)
{
	service_update_status(daemon);
	sd_notify(0, "READY=1");
}

void service_reloading(void)
{
	sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, clock_now_ns() / NS_PER_US);
}

void service_stopping(void)
{
	sd_notify(0, "STOPPING=1");
}

void service_update_status(const struct daemon *daemon)
{
	static char sent[512];
	const struct device_state *display = display_state(daemon->display);
	char line[sizeof(sent)];

	snprintf(line, sizeof(line), "STATUS=%s, driven by the %s; %s: %s",
		 daemon->kiosk.stage.scene.name, kiosk_driver_name(&daemon->kiosk),
		 display->presence == PRESENCE_PRESENT ? "display" : "no picture", display->detail);
	if (strcmp(line, sent) == 0)
		return;
	memcpy(sent, line, sizeof(sent));
	sd_notify(0, line);
}
