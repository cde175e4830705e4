#include "base/hotplug.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/timer.h"

struct hotplug {
	hotplug_handler *handler;
	void *user;
	sd_device_monitor *monitor; /* NULL where udev can't be heard */
	sd_event_source *retry;
};

static int on_event(sd_device_monitor *monitor, sd_device *device, void *user)
{
	struct hotplug *hotplug = user;

	hotplug->handler(hotplug->user, device);
	return 0;
}

static int on_retry(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct hotplug *hotplug = user;

	timer_start_tick(timer);
	hotplug->handler(hotplug->user, NULL);
	return 0;
}

static void listen_to_udev(struct hotplug *hotplug, sd_event *loop, const char *subsystem)
{
	sd_device_monitor *monitor;

	if (access("/run/udev/control", F_OK) < 0 || sd_device_monitor_new(&monitor) < 0)
		return;
	if (sd_device_monitor_filter_add_match_subsystem_devtype(monitor, subsystem, NULL) >= 0 &&
	    sd_device_monitor_attach_event(monitor, loop) >= 0 &&
	    sd_device_monitor_start(monitor, on_event, hotplug) >= 0)
		hotplug->monitor = monitor;
	else
		sd_device_monitor_unref(monitor);
}

int hotplug_new(sd_event *loop, const char *subsystem, hotplug_handler *handler, void *user,
		struct hotplug **result)
{
	struct hotplug *hotplug = malloc(sizeof(*hotplug));

	if (!hotplug)
		return -ENOMEM;
	*hotplug = (struct hotplug){.handler = handler, .user = user};

	int error = timer_new(loop, on_retry, hotplug, &hotplug->retry);
	if (error < 0) {
		hotplug_free(hotplug);
		return error;
	}
	listen_to_udev(hotplug, loop, subsystem);
	hotplug_keep_trying(hotplug, false);
	*result = hotplug;
	return 0;
}

void hotplug_free(struct hotplug *hotplug)
{
	if (!hotplug)
		return;
	sd_device_monitor_unref(hotplug->monitor);
	sd_event_source_disable_unref(hotplug->retry);
	free(hotplug);
}

void hotplug_keep_trying(struct hotplug *hotplug, bool trying)
{
	if (trying || !hotplug->monitor)
		timer_start_tick(hotplug->retry);
	else
		timer_stop(hotplug->retry);
}
