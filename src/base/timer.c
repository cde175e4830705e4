#include "base/timer.h"

#include "base/clock.h"

int timer_new(sd_event *loop, sd_event_time_handler_t handler, void *user, sd_event_source **timer)
{
	int error = sd_event_add_time(loop, timer, CLOCK_MONOTONIC, 0, 1, handler, user);

	return error < 0 ? error : sd_event_source_set_enabled(*timer, SD_EVENT_OFF);
}

void timer_start_at(sd_event_source *timer, uint64_t when_ns)
{
	sd_event_source_set_time(timer, (when_ns + NS_PER_US - 1) / NS_PER_US);
	sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

void timer_start_tick(sd_event_source *timer)
{
	timer_start_at(timer, (clock_now_ns() / NS_PER_S + 1) * NS_PER_S);
}

void timer_stop(sd_event_source *timer)
{
	sd_event_source_set_enabled(timer, SD_EVENT_OFF);
}
