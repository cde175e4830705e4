#include "opening_hours.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <unistd.h>

/* As timedatectl has it: every time daemon lowers the kernel's error estimate from these 16 s. */
static bool clock_is_synchronised(void)
{
	struct timex clock = {0};

	return adjtimex(&clock) >= 0 && clock.maxerror < 16000000;
}

/* It also fires when the clock is set, so that a step is followed at once. 0 stops it. */
static void set_timer(const struct opening_hours *hours, time_t when)
{
	timerfd_settime(sd_event_source_get_io_fd(hours->timer),
			when ? TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET : 0,
			&(struct itimerspec){.it_value.tv_sec = when}, NULL);
}

/* Looking once a minute needs no rule for summer time, or for a change of time zone. */
void opening_hours_check(struct opening_hours *hours)
{
	bool closed = false;
	struct timespec now;
	struct tm local;

	if (!hours_ever_close(&hours->settings->hours)) {
		set_timer(hours, 0);
		device_state_set(&hours->state, PRESENCE_OFF, "%s", "");
		frame_loop_set_closed(hours->frames, false);
		return;
	}
	/* Unlike time(), this is never behind the timer that has just fired. */
	clock_gettime(CLOCK_REALTIME, &now);
	set_timer(hours, now.tv_sec - now.tv_sec % 60 + 60);
	/* A clock that has been right stays right enough when the network goes. */
	hours->was_synchronised |= clock_is_synchronised();
	tzset();
	if ((hours->was_synchronised || hours->settings->trust_clock) &&
	    localtime_r(&now.tv_sec, &local)) {
		closed = !hours_are_open(&hours->settings->hours, &local);
		device_state_set(&hours->state, PRESENCE_PRESENT, "%s the opening hours",
				 closed ? "outside" : "within");
	} else {
		device_state_set(&hours->state, PRESENCE_ABSENT,
				 "the time is not synchronised, so the screen stays on; with a "
				 "battery clock and no network, set kiosk.trust_clock = yes");
	}
	frame_loop_set_closed(hours->frames, closed);
}

/* Setting the timer again also clears it, so it need not be read. */
static int on_timer(sd_event_source *source, int fd, uint32_t events, void *user)
{
	opening_hours_check(user);
	return 0;
}

int opening_hours_start(struct opening_hours *hours, sd_event *loop)
{
	int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);

	if (fd < 0)
		return -errno;

	int error = sd_event_add_io(loop, &hours->timer, fd, EPOLLIN, on_timer, hours);
	if (error < 0) {
		close(fd);
		return error;
	}
	sd_event_source_set_io_fd_own(hours->timer, true);
	hours->state.name = "clock";
	opening_hours_check(hours);
	return 0;
}

void opening_hours_stop(struct opening_hours *hours)
{
	hours->timer = sd_event_source_disable_unref(hours->timer);
}
