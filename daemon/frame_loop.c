#include "frame_loop.h"

#include "base/clock.h"
#include "base/timer.h"
#include "daemon.h"
#include "parts.h"
#include "service.h"

/* Vblank stamps wander a little, and a timer that is set from one may fire just before the next. */
#define STAMP_WANDER_NS (200 * NS_PER_US)

static void read_refresh(struct daemon *daemon)
{
	daemon->frames.pacer.refresh = display_refresh(daemon->display);
	daemon->frames.pacer.chip_frame_ns = kiosk_frame_ns(&daemon->kiosk);
}

static bool reached_frame_limit(const struct daemon *daemon)
{
	return daemon->options->frames && daemon->kiosk.frame >= daemon->options->frames;
}

static void set_timer(struct daemon *daemon)
{
	struct frame_loop *frames = &daemon->frames;
	uint64_t still_ns = kiosk_still_for_ns(&daemon->kiosk), when_ns = KIOSK_FOREVER;

	frames->moving = still_ns == 0 || frames->show_is_owed || daemon->options->frames;
	if (frames->moving || still_ns != KIOSK_FOREVER)
		when_ns = pacer_next_draw(&frames->pacer) + (frames->moving ? 0 : still_ns);
	if (frames->watched)
		when_ns =
			u64_min(when_ns, pacer_vblank_after(&frames->pacer, frames->announced_ns));
	if (when_ns == KIOSK_FOREVER)
		timer_stop(frames->timer);
	else
		timer_start_at(frames->timer, when_ns);
}

static void run_frames(struct daemon *daemon, uint64_t due)
{
	if (daemon->options->frames)
		due = u64_min(due, daemon->options->frames - daemon->kiosk.frame);
	if (due == 0)
		return;
	daemon->frames.show_is_owed |= kiosk_still_for_ns(&daemon->kiosk) == 0;
	kiosk_advance(&daemon->kiosk, due);
}

static void report_shown(struct daemon *daemon)
{
	daemon->frames.shown_ticket = daemon->frames.flip.ticket;
	server_frame_shown(daemon->server, daemon->frames.shown_ticket);
}

static void show(struct daemon *daemon)
{
	struct frame_loop *frames = &daemon->frames;

	if (frames->timing != daemon->kiosk.display_timing) {
		frames->timing = daemon->kiosk.display_timing;
		display_set_timing(daemon->display, frames->timing);
	}

	enum display_show_result result =
		display_show(daemon->display, stage_picture(&daemon->kiosk.stage));
	frames->show_is_owed = result == SHOW_RETRY;
	frames->flip.pending = result == SHOW_PENDING;
	frames->flip.vblank_ns = frames->pacer.served_ns;
	frames->flip.ticket = daemon->kiosk.settled_ticket;
	if (result == SHOW_PENDING)
		pacer_drew(&frames->pacer, clock_now_ns());
	else if (result == SHOW_DONE)
		report_shown(daemon);
}

static void draw(struct daemon *daemon, uint64_t woke_ns)
{
	/* A missed vblank costs one frame. Showing when its flip ends would delay them all. */
	if (!daemon->frames.flip.pending)
		show(daemon);
	parts_follow_kiosk(daemon);
	service_update_status(daemon);
	pacer_rest_after(&daemon->frames.pacer, woke_ns, clock_now_ns());
}

static void announce_vblank(struct daemon *daemon, uint64_t now_ns)
{
	struct frame_loop *frames = &daemon->frames;

	if (!frames->watched || now_ns < pacer_vblank_after(&frames->pacer, frames->announced_ns))
		return;
	frames->announced_ns = pacer_vblank_by(&frames->pacer, now_ns);
	server_vblank(daemon->server, daemon->kiosk.frame, frames->announced_ns);
}

static int on_timer(sd_event_source *timer, uint64_t due_us, void *user)
{
	struct daemon *daemon = user;
	struct frame_loop *frames = &daemon->frames;
	uint64_t served_ns = frames->pacer.served_ns, woke_ns = clock_now_ns();

	read_refresh(daemon);

	uint64_t now_ns = woke_ns + (frames->pacer.refresh.vblank_ns ? STAMP_WANDER_NS : 0);
	run_frames(daemon, pacer_take_frames(&frames->pacer, now_ns));
	if (frames->show_is_owed && frames->pacer.served_ns != served_ns)
		draw(daemon, woke_ns);
	announce_vblank(daemon, now_ns);
	if (reached_frame_limit(daemon) && !frames->show_is_owed && !frames->flip.pending)
		return sd_event_exit(daemon->loop, 0);
	set_timer(daemon);
	return 0;
}

int frame_loop_start(struct daemon *daemon)
{
	struct frame_loop *frames = &daemon->frames;
	int error = timer_new(daemon->loop, on_timer, daemon, &frames->timer);

	if (error < 0)
		return error;
	/* Ahead of all else, so that no flood costs a frame. The pacer leaves the rest its turn. */
	sd_event_source_set_priority(frames->timer, SD_EVENT_PRIORITY_IMPORTANT);
	read_refresh(daemon);
	pacer_start(&frames->pacer, clock_now_ns());
	set_timer(daemon);
	return 0;
}

void frame_loop_stop(struct daemon *daemon)
{
	daemon->frames.timer = sd_event_source_disable_unref(daemon->frames.timer);
}

void frame_loop_catch_up(struct daemon *daemon)
{
	if (!daemon->frames.timer || daemon->frames.moving)
		return;
	read_refresh(daemon);
	run_frames(daemon, pacer_catch_up(&daemon->frames.pacer, clock_now_ns()));
}

void frame_loop_wake(struct daemon *daemon)
{
	if (daemon->frames.timer && !daemon->frames.moving)
		set_timer(daemon);
}

uint64_t frame_loop_sync(void *user)
{
	struct daemon *daemon = user;

	frame_loop_catch_up(daemon);
	/* With nothing on its way it still takes a frame, so that a loop around it can't spin. */
	if (daemon->kiosk.ticket == daemon->frames.shown_ticket)
		daemon->kiosk.ticket++;
	frame_loop_wake(daemon);
	return daemon->kiosk.ticket;
}

void frame_loop_set_watched(struct daemon *daemon, bool watched)
{
	struct frame_loop *frames = &daemon->frames;

	frames->watched = watched;
	if (!frames->timer)
		return;
	frame_loop_catch_up(daemon);
	frames->announced_ns = pacer_vblank_by(&frames->pacer, clock_now_ns());
	set_timer(daemon);
}

void frame_loop_display_changed(void *user)
{
	struct daemon *daemon = user;

	frame_loop_catch_up(daemon);
	daemon->frames.show_is_owed = true;
	frame_loop_wake(daemon);
}

void frame_loop_display_shown(void *user, uint64_t when_ns)
{
	struct daemon *daemon = user;
	struct frame_loop *frames = &daemon->frames;

	frames->flip.pending = false;
	pacer_shown(&frames->pacer, frames->flip.vblank_ns, when_ns);
	report_shown(daemon);
}

void frame_loop_display_replaced(struct daemon *daemon)
{
	daemon->frames.timing = daemon->kiosk.display_timing;
	daemon->frames.flip.pending = false;
	frame_loop_display_changed(daemon);
}
