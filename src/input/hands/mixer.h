/*
 * Where all hands meet, and the only place that emits commands. A hold is as strong as the
 * strongest grip on it, so it ends only when the last key, line or stick lets go.
 */
#pragma once

#include "base/clock.h"
#include "input/hands/hands.h"

#define JAM_NS (120 * NS_PER_S)

enum {
	GRIPS_MAX = 64 /* held at once; more are ignored */
};

/* A device or line. Its address is its identity, so let go of everything before freeing it. */
struct hand {
	char name[96];
	uint64_t mouse_moved_ns;
	int mouse_travel; /* counts since the mouse last rested */
};

struct grip {
	const struct hand *hand;
	unsigned code;
	int hold;
	double strength;
	uint64_t since_ns;
	bool jammed; /* it counts for nothing until it is let go */
};

/* Starts as {.settings = ..., .host = ...}. */
struct mixer {
	const struct hands_settings *settings;
	const struct hands_host *host;
	struct grip grips[GRIPS_MAX];
	int grip_count;
};

/* The values are evdev's. */
enum key_change {
	KEY_CHANGE_UP,
	KEY_CHANGE_DOWN,
	KEY_CHANGE_REPEAT,
};

/* `code` tells one hand's grips apart. A strength of 0 lets go. */
void mixer_grip(struct mixer *mixer, const struct hand *hand, unsigned code, int hold,
		double strength);
void mixer_let_go(struct mixer *mixer, const struct hand *hand);

/*
 * A worn stick, or a bag on the keyboard, must not keep the playlist away for weeks. This ignores
 * the grips that `hand` has had for JAM_NS, and returns when the next will be that old, or 0.
 */
uint64_t mixer_find_jams(struct mixer *mixer, const struct hand *hand, uint64_t now_ns);

/* A switch that is bound to `action_text` changed. */
void mixer_switch(struct mixer *mixer, const struct hand *hand, unsigned code,
		  const char *action_text, enum key_change change);

/* Both take evdev codes. */
void mixer_key(struct mixer *mixer, const struct hand *hand, unsigned code, enum key_change change);
void mixer_motion(struct mixer *mixer, struct hand *hand, unsigned code, int amount);
