/* Follows the time on the wall, and tells the frame loop when the exhibit opens and closes. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "frame_loop.h"

/* Set the first two, which are borrowed, and leave the rest zero. */
struct opening_hours {
	const struct kiosk_settings *settings;
	struct frame_loop *frames;

	sd_event_source *timer;
	bool was_synchronised;
	struct device_state state;
};

/* Returns 0 or a negative errno. */
int opening_hours_start(struct opening_hours *hours, sd_event *loop);
void opening_hours_stop(struct opening_hours *hours);

/* Call when the settings may have changed. */
void opening_hours_check(struct opening_hours *hours);
