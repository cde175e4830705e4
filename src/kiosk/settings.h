/* The [kiosk] and [animations] sections of the configuration. Plain values. */
#pragma once

#include "chips/chip.h"
#include "control/values.h"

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
};

struct animation_settings {
	char folder[256];
	struct chip_options options;
};
