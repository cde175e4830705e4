/* Takes the place of src/base/hotplug.c, so that a test decides when a device is probed. */
#pragma once

#include <stdbool.h>

/* As a udev event does. */
void fake_hotplug_event(void);

/* As the retry that comes each second does. */
void fake_hotplug_retry(void);

bool fake_hotplug_keeps_trying(void);
