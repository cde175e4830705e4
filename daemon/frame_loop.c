#include "frame_loop.h"

#include "base/clock.h"

/* Vblank stamps wander a little, and a timer that is set from one may fire just before the next. */
#define STAMP_WANDER_NS (200 * NS_PER_US)

static uint64_t now(const struct frame_loop *loop)
{
	return loop->host.now_ns(loop->host.user);
}

static void read_rates(struct frame_loop *loop)
{
	loop->pacer.refresh = loop->host.refresh(loop->host.user);
	loop->pacer.chip_frame_ns = kiosk_frame_ns(loop->kiosk);
}

static void set_timer(struct frame_loop *loop)
{
	uint64_t still_ns = kiosk_still_for_ns(loop->kiosk), when_ns = KIOSK_FOREVER;

	loop->moving = still_ns == 0 || loop->show_is_owed || loop->frame_limit;
	if (loop->moving || still_ns != KIOSK_FOREVER)
		when_ns = pacer_next_draw(&loop->pacer) + (loop->moving ? 0 : still_ns);
	if (loop->watched)
		when_ns = u64_min(when_ns, pacer_vblank_after(&loop->pacer, loop->announced_ns));
	loop->host.wake_at(loop->host.user, when_ns);
}

static void run_frames(struct frame_loop *loop, uint64_t due)
{
	if (loop->frame_limit)
		due = u64_min(due, loop->frame_limit - loop->kiosk->frame);
	if (due == 0)
		return;
	loop->show_is_owed |= kiosk_advance(loop->kiosk, due);
}

static void report_shown(struct frame_loop *loop)
{
	loop->shown_generation = loop->flip.generation;
	loop->host.shown(loop->host.user, loop->shown_generation);
}

static void show(struct frame_loop *loop)
{
	enum display_show_result result = loop->host.show(loop->host.user, loop->kiosk);

	loop->show_is_owed = result == SHOW_RETRY;
	loop->flip.pending = result == SHOW_PENDING;
	loop->flip.vblank_ns = loop->pacer.served_ns;
	loop->flip.generation = loop->kiosk->settled_generation;
	if (result == SHOW_PENDING)
		pacer_drew(&loop->pacer, now(loop));
	else if (result == SHOW_DONE)
		report_shown(loop);
}

static void draw(struct frame_loop *loop, uint64_t woke_ns)
{
	/* A missed vblank costs one frame. Showing when its flip ends would delay them all. */
	if (!loop->flip.pending)
		show(loop);
	loop->host.frame_ran(loop->host.user, loop->kiosk);
	pacer_rest_after(&loop->pacer, woke_ns, now(loop));
}

static void announce_vblank(struct frame_loop *loop, uint64_t now_ns)
{
	if (!loop->watched || now_ns < pacer_vblank_after(&loop->pacer, loop->announced_ns))
		return;
	loop->announced_ns = pacer_vblank_by(&loop->pacer, now_ns);
	loop->host.vblank(loop->host.user, loop->kiosk->frame, loop->announced_ns);
}

bool frame_loop_run(struct frame_loop *loop)
{
	uint64_t served_ns = loop->pacer.served_ns, woke_ns = now(loop);

	read_rates(loop);

	uint64_t now_ns = woke_ns + (loop->pacer.refresh.vblank_ns ? STAMP_WANDER_NS : 0);
	run_frames(loop, pacer_take_frames(&loop->pacer, now_ns));
	if (loop->show_is_owed && loop->pacer.served_ns != served_ns)
		draw(loop, woke_ns);
	announce_vblank(loop, now_ns);
	set_timer(loop);
	return !loop->frame_limit || loop->kiosk->frame < loop->frame_limit || loop->show_is_owed ||
	       loop->flip.pending;
}

void frame_loop_start(struct frame_loop *loop)
{
	loop->running = true;
	read_rates(loop);
	pacer_start(&loop->pacer, now(loop));
	set_timer(loop);
}

void frame_loop_stop(struct frame_loop *loop)
{
	loop->running = false;
}

static bool is_asleep(const struct frame_loop *loop)
{
	return loop->running && !loop->moving;
}

struct kiosk *frame_loop_kiosk(struct frame_loop *loop)
{
	if (is_asleep(loop)) {
		read_rates(loop);
		run_frames(loop, pacer_catch_up(&loop->pacer, now(loop)));
	}
	return loop->kiosk;
}

static void wake(struct frame_loop *loop)
{
	if (is_asleep(loop))
		set_timer(loop);
}

static int take(void *user, const struct command *command, enum command_origin origin,
		const char *source, struct problem *problem)
{
	int error = kiosk_take(frame_loop_kiosk(user), command, origin, source, problem);

	wake(user);
	return error;
}

struct command_sink frame_loop_sink(struct frame_loop *loop)
{
	return (struct command_sink){take, loop};
}

void frame_loop_configure(struct frame_loop *loop, const struct kiosk_settings *settings,
			  const struct animation_settings *animations)
{
	kiosk_configure(frame_loop_kiosk(loop), settings, animations);
	wake(loop);
}

void frame_loop_set_closed(struct frame_loop *loop, bool closed)
{
	if (loop->kiosk->is_closed == closed)
		return;
	frame_loop_kiosk(loop)->is_closed = closed;
	loop->kiosk->generation++;
	wake(loop);
}

void frame_loop_set_attended(struct frame_loop *loop, bool attended)
{
	frame_loop_kiosk(loop)->is_attended = attended;
	wake(loop);
}

uint64_t frame_loop_sync(struct frame_loop *loop)
{
	struct kiosk *kiosk = frame_loop_kiosk(loop);

	/* With nothing on its way it still takes a frame, so that a loop around it can't spin. */
	if (kiosk->generation == loop->shown_generation)
		kiosk->generation++;
	wake(loop);
	return kiosk->generation;
}

void frame_loop_set_watched(struct frame_loop *loop, bool watched)
{
	loop->watched = watched;
	if (!loop->running)
		return;
	frame_loop_kiosk(loop);
	loop->announced_ns = pacer_vblank_by(&loop->pacer, now(loop));
	set_timer(loop);
}

void frame_loop_display_changed(struct frame_loop *loop)
{
	frame_loop_kiosk(loop);
	loop->show_is_owed = true;
	wake(loop);
}

void frame_loop_display_shown(struct frame_loop *loop, uint64_t when_ns)
{
	loop->flip.pending = false;
	pacer_shown(&loop->pacer, loop->flip.vblank_ns, when_ns);
	report_shown(loop);
}

void frame_loop_display_replaced(struct frame_loop *loop)
{
	loop->flip.pending = false;
	frame_loop_display_changed(loop);
}
