#include "fake_hotplug.h"

#include "base/hotplug.h"

static struct hotplug {
	hotplug_handler *handler;
	void *user;
	bool keeps_trying;
} watcher;

int hotplug_new(sd_event *loop, const char *subsystem, hotplug_handler *handler, void *user,
		struct hotplug **result)
{
	watcher = (struct hotplug){.handler = handler, .user = user};
	*result = &watcher;
	return 0;
}

void hotplug_free(struct hotplug *hotplug)
{
}

void hotplug_keep_trying(struct hotplug *hotplug, bool trying)
{
	hotplug->keeps_trying = trying;
}

void fake_hotplug_event(void)
{
	/* The handlers only ask whether there is a device. */
	watcher.handler(watcher.user, (sd_device *)&watcher);
}

void fake_hotplug_retry(void)
{
	watcher.handler(watcher.user, NULL);
}

bool fake_hotplug_keeps_trying(void)
{
	return watcher.keeps_trying;
}
