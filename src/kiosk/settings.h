/* The [kiosk] and [animations] sections of the configuration. Plain values. */
#pragma once

#include "chips/chip.h"
#include "control/values.h"
#include "kiosk/hours.h"
#include "scene/scene.h"

enum {
	PLAYLIST_MAX = 64
};

struct playlist_entry {
	struct scene_name scene;
	int seconds;
	bool beam; /* in the beam view */
};

struct kiosk_settings {
	struct playlist_entry playlist[PLAYLIST_MAX];
	int playlist_length; /* at least 1 */
	int idle_seconds;
	int script_idle_seconds; /* 0 for never */
	uint8_t sky, floor;      /* of the tour */
	struct hours hours;
	bool trust_clock; /* though nothing has synchronised it */
};

struct animation_settings {
	struct scene_folders folders;
	struct chip_options options;
};
