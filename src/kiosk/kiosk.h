/*
 * Who has the screen, and what they may do with it. Commands and time go in; it reads no clock.
 *
 * Home is the playlist. A script borrows the screen from home, and a visitor borrows it from
 * whoever has it. Every loan ends by itself and takes its changes with it, unless a script holds
 * the screen. `--scene` is such a hold.
 */
#pragma once

#include "kiosk/chatter.h"
#include "kiosk/holds.h"
#include "kiosk/pins.h"
#include "kiosk/play.h"
#include "kiosk/playlist.h"
#include "world/tour.h"

#define KIOSK_FOREVER UINT64_MAX

/* Each can borrow from those before it. */
enum driver {
	DRIVER_PLAYLIST,
	DRIVER_SCRIPT,
	DRIVER_VISITOR,
};

/* What a script gets back after a visit. Its commands during the visit change this too. */
struct script_setup {
	struct raybox_registers registers;
	unsigned pins;
	double levels[PLAY_LEVELS];
	struct player player;

	/* Its picture. */
	struct scene_name scene;
	bool scene_was_named, is_steerable;
	int playlist_at;
	uint32_t map[RAYBOX_MAP_SIZE]; /* of the maze that the view is in */
	enum driver beam_owner;
	bool beam_on, beam_paused;
	uint32_t beam_speed;
	struct beam_time beam_time;
};

/* Anyone may read the fields. Times count the frames that have been run. */
struct kiosk {
	struct kiosk_host host;
	struct kiosk_settings settings;
	struct animation_settings animations;
	uint64_t frame, now_ns;
	/* Counts changes. The picture holds all of them up to `settled_generation`. */
	uint64_t generation, settled_generation;

	struct {
		bool has_screen, holds_screen;
		uint64_t last_write_ns;
		struct script_setup setup; /* while a visitor has borrowed from it */
	} script;
	struct {
		bool is_present;
		bool has_screen; /* a visit goes on while the playlist or a script has it */
		uint64_t first_input_ns, last_input_ns;
		char source[64]; /* of the first input */
	} visitor;
	uint64_t visits, played_ns; /* of the visits that have ended */

	const struct vga_timing *display_timing; /* the chip that the display's mode should suit */
	bool scene_was_named;   /* by a script, so moving the view does not replace it */
	enum driver beam_owner; /* who switched the beam view on, or last changed it */
	bool tour_is_lost;      /* something else has moved the view since its last step */
	bool follows_reset; /* the latest frame was the first after one, and had no latch clock */
	enum screen_mode screen;
	bool is_closed;   /* by the opening hours */
	bool is_attended; /* in a window or a terminal */
	struct scene_name announced_scene;

	struct holds holds;
	struct chatter chatter;
	struct pins pins;
	struct playlist playlist;
	struct play play;
	struct tour tour;
	uint64_t random;
	struct stage stage;
};

/*
 * `kiosk` must be all zero, and may not move afterwards. With a `scene` it holds that on screen,
 * from reset; with NULL it starts the playlist. Returns 0 or a negative errno.
 */
int kiosk_init(struct kiosk *kiosk, struct kiosk_host host, const struct kiosk_settings *settings,
	       const struct animation_settings *animations, const struct scene_name *scene,
	       uint64_t seed, struct problem *problem);
void kiosk_finish(struct kiosk *kiosk);

/* The playlist starts again only if it has changed. An imported scene on show is read again. */
void kiosk_configure(struct kiosk *kiosk, const struct kiosk_settings *settings,
		     const struct animation_settings *animations);

/* As struct command_sink's take(). */
int kiosk_take(struct kiosk *kiosk, const struct command *command, enum command_origin origin,
	       const char *source, struct problem *problem);

/* Runs one or more frames of the chip on stage. Returns false if nothing can have changed. */
bool kiosk_advance(struct kiosk *kiosk, uint64_t frames);

uint64_t kiosk_frame_ns(const struct kiosk *kiosk);

/* How long nothing will change without a command: 0 while the picture moves, or KIOSK_FOREVER. */
uint64_t kiosk_still_for_ns(struct kiosk *kiosk);

static inline enum driver kiosk_driver(const struct kiosk *kiosk)
{
	return kiosk->visitor.has_screen  ? DRIVER_VISITOR
	       : kiosk->script.has_screen ? DRIVER_SCRIPT
					  : DRIVER_PLAYLIST;
}

/* Counts down through the last seconds of a visit that the tour follows, and is 0 otherwise. */
int kiosk_seconds_until_home(const struct kiosk *kiosk);

/* A visitor wakes a screen that is off, for the visit. */
static inline bool kiosk_screen_is_on(const struct kiosk *kiosk)
{
	return kiosk->visitor.is_present || kiosk->screen == SCREEN_ON ||
	       (kiosk->screen == SCREEN_AUTO && !kiosk->is_closed);
}

const char *kiosk_driver_name(const struct kiosk *kiosk);

/* Returns a new object for `status`. */
json_t *kiosk_report(const struct kiosk *kiosk);
