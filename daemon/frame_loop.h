/*
 * Runs the kiosk against a clock and a display: once a frame while the picture moves or someone
 * watches, and otherwise not at all. While the picture is still the kiosk's time stands too, so
 * everything that reads or changes the kiosk goes through here.
 */
#pragma once

#include "kiosk/kiosk.h"
#include "pacer.h"

/* The loop's clock, timer and display, and whom it tells of frames. Each call gets `user`. */
struct frame_loop_host {
	uint64_t (*now_ns)(void *user);
	/* Asks for one call of frame_loop_run() in place of any other; KIOSK_FOREVER for none. */
	void (*wake_at)(void *user, uint64_t when_ns);
	struct display_refresh (*refresh)(void *user);
	/* The kiosk has a new picture. Returns as display_show() does. */
	enum display_show_result (*show)(void *user, struct kiosk *kiosk);
	/* The kiosk has run a frame that may differ from the last, whether or not that is shown. */
	void (*frame_ran)(void *user, const struct kiosk *kiosk);
	/* The screen holds every change up to this generation. */
	void (*shown)(void *user, uint64_t generation);
	/* Only while watched. */
	void (*vblank)(void *user, uint64_t frame, uint64_t when_ns);
	void *user;
};

/* Set `host`, `kiosk` and `frame_limit`, and leave the rest zero. */
struct frame_loop {
	struct frame_loop_host host;
	struct kiosk *kiosk;  /* borrowed */
	uint64_t frame_limit; /* 0 for none */

	struct pacer pacer;
	bool running;
	bool moving;       /* the timer is set for the next frame */
	bool show_is_owed; /* the display has not been given the latest picture */
	bool watched;
	uint64_t shown_generation;
	uint64_t announced_ns; /* the last vblank that watchers heard of */
	struct {
		bool pending;
		uint64_t vblank_ns, generation;
	} flip;
};

/* The first frame is due at once. Before that and after stopping, commands work but time stands. */
void frame_loop_start(struct frame_loop *loop);
void frame_loop_stop(struct frame_loop *loop);

/* Does what is due. Returns false once the last frame within the limit is on screen. */
bool frame_loop_run(struct frame_loop *loop);

/* Brings the kiosk up to the present, for reading. */
struct kiosk *frame_loop_kiosk(struct frame_loop *loop);

/* Where all commands go. */
struct command_sink frame_loop_sink(struct frame_loop *loop);

void frame_loop_configure(struct frame_loop *loop, const struct kiosk_settings *settings,
			  const struct animation_settings *animations);

/* See struct kiosk. */
void frame_loop_set_closed(struct frame_loop *loop, bool closed);
void frame_loop_set_attended(struct frame_loop *loop, bool attended);

/* Returns the generation that shown() will reach once all commands so far are on screen. */
uint64_t frame_loop_sync(struct frame_loop *loop);

void frame_loop_set_watched(struct frame_loop *loop, bool watched);

/* As struct display_listener's changed() and shown(). A replaced display owes no shown(). */
void frame_loop_display_changed(struct frame_loop *loop);
void frame_loop_display_shown(struct frame_loop *loop, uint64_t when_ns);
void frame_loop_display_replaced(struct frame_loop *loop);
