/* One-shot timers on the event loop. Free one with sd_event_source_disable_unref(). */
#pragma once

#include <stdint.h>
#include <systemd/sd-event.h>

/* Makes a timer that is not yet running. Returns 0 or a negative errno. */
int timer_new(sd_event *loop, sd_event_time_handler_t handler, void *user, sd_event_source **timer);

/* Fires at `when_ns` on clock_now_ns(), as closely as the kernel allows. */
void timer_start_at(sd_event_source *timer, uint64_t when_ns);

/* Fires at the next whole second. All retries and slow checks use it, and share one wake-up. */
void timer_start_tick(sd_event_source *timer);

void timer_stop(sd_event_source *timer);
