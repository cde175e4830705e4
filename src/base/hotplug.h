/* Tells the owner of a device when to probe for it again. */
#pragma once

#include <stdbool.h>
#include <systemd/sd-device.h>
#include <systemd/sd-event.h>

struct hotplug;

/* `device` is borrowed for the call. It is NULL for a retry. */
typedef void hotplug_handler(void *user, sd_device *device);

/*
 * Calls `handler` for each udev event in `subsystem`. Where udev is not running there are no
 * events, so it is called once a second instead. Returns 0 or a negative errno.
 */
int hotplug_new(sd_event *loop, const char *subsystem, hotplug_handler *handler, void *user,
		struct hotplug **result);
void hotplug_free(struct hotplug *hotplug);

/* Also calls the handler once a second, for what ends with no event, such as being busy. */
void hotplug_keep_trying(struct hotplug *hotplug, bool trying);
