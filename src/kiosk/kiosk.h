/* Who is in charge of the stage: the playlist, a visitor or a script. It reads no clock. */
#pragma once

#include "kiosk/pins.h"
#include "kiosk/play.h"
#include "kiosk/playlist.h"

enum driver {
	DRIVER_PLAYLIST,
	DRIVER_VISITOR, /* until `idle` seconds pass */
	DRIVER_SCRIPT,  /* until its `tour`; visitors can still play */
};

struct kiosk {
	struct kiosk_host host;
	struct kiosk_settings settings;
	struct animation_settings animations;
	enum driver driver;
	const struct vga_timing *display_timing; /* the chip that the display's mode should suit */
	bool scene_was_named; /* by a command or option, so nothing else may replace it */
	uint64_t frame;       /* since the start */
	uint64_t idle_ns;
	/* Counts changes. The picture holds all of them up to `settled_generation`. */
	uint64_t generation, settled_generation;
	struct pins pins;
	struct playlist playlist;
	struct play play;
	struct stage stage;
};

/*
 * `kiosk` must be all zero, and may not move afterwards. With a `scene` it shows that alone, from
 * reset; with NULL it starts the playlist. Returns 0 or a negative errno.
 */
int kiosk_init(struct kiosk *kiosk, struct kiosk_host host, const struct kiosk_settings *settings,
	       const struct animation_settings *animations, const struct scene_name *scene,
	       uint64_t seed, struct problem *problem);
void kiosk_finish(struct kiosk *kiosk);

void kiosk_configure(struct kiosk *kiosk, const struct kiosk_settings *settings,
		     const struct animation_settings *animations);

/* As struct command_sink's take(). */
int kiosk_take(struct kiosk *kiosk, const struct command *command, enum command_origin origin,
	       const char *source, struct problem *problem);

/* Runs this many frames, at least one, of the chip on stage. */
void kiosk_advance(struct kiosk *kiosk, uint64_t frames);

uint64_t kiosk_frame_ns(const struct kiosk *kiosk);

/* How long the picture will stay as it is if no command comes: 0 if it moves, or KIOSK_FOREVER. */
#define KIOSK_FOREVER UINT64_MAX
uint64_t kiosk_still_for_ns(struct kiosk *kiosk);

const char *kiosk_driver_name(const struct kiosk *kiosk);

/* Returns a new object for `status`. */
json_t *kiosk_report(const struct kiosk *kiosk);
