/* Wakes for each frame while the picture moves or someone watches, and otherwise not at all. */
#pragma once

#include "pacer.h"

struct daemon;

struct frame_loop {
	struct pacer pacer;
	sd_event_source *timer;
	bool moving;       /* the timer is set for the next frame */
	bool show_is_owed; /* the display has not been given the latest picture */
	bool watched;
	uint64_t shown_ticket;
	uint64_t announced_ns;           /* the last vblank that watchers heard of */
	const struct vga_timing *timing; /* as the display was last told */
	struct {
		bool pending;
		uint64_t vblank_ns, ticket;
	} flip;
};

/* Makes the first frame due at once. Returns 0 or a negative errno. */
int frame_loop_start(struct daemon *daemon);
void frame_loop_stop(struct daemon *daemon);

/* Call before reading or changing the kiosk: while the picture is still, its time stands too. */
void frame_loop_catch_up(struct daemon *daemon);

/* Call after changing the kiosk. */
void frame_loop_wake(struct daemon *daemon);

/* As struct server_host's sync(). */
uint64_t frame_loop_sync(void *user);

void frame_loop_set_watched(struct daemon *daemon, bool watched);

/* As struct display_listener's changed() and shown(). A replaced display owes no shown(). */
void frame_loop_display_changed(void *user);
void frame_loop_display_shown(void *user, uint64_t when_ns);
void frame_loop_display_replaced(struct daemon *daemon);
