/*
 * The keys, lines, sticks and fingers that visitors hold down. Each has its own clock: after two
 * minutes it is taken to be jammed, and is ignored until it is let go. Two kinds differ. A reset
 * blacks the screen, so it has five seconds. The chip's other pins may be tied high on a real board
 * too, so they stay on, and only stop counting as a visitor.
 */
#pragma once

#include "base/clock.h"
#include "control/command.h"

#define HOLD_NS (120 * NS_PER_S)
#define HOLD_RESET_NS (5 * NS_PER_S)

enum {
	HOLDS_MAX = 64, /* at once; more are ignored */
	/* A target is a level of the game, or this plus a pin. */
	TARGET_PIN = PLAY_LEVELS,
	TARGET_RESET = TARGET_PIN + PIN_RESET,
};

enum hold_state {
	HOLD_ACTIVE,
	HOLD_CANCELLED, /* its visit has ended */
	HOLD_EXPIRED,
};

struct held_control {
	uint32_t control;
	int target;
	double strength;
	uint64_t expires_ns;
	enum hold_state state;
	char source[64];
};

/* All zero holds nothing. */
struct holds {
	struct held_control list[HOLDS_MAX];
	int count;
};

enum hold_change {
	HOLD_IGNORED,
	HOLD_PRESSED,
	HOLD_CHANGED, /* an active one, in strength or by being let go */
};

/* A strength of 0 lets go. A control holds one target, and its clock runs on if that changes. */
enum hold_change holds_set(struct holds *holds, uint32_t control, int target, double strength,
			   const char *source, uint64_t now_ns);

/* That of the strongest hold that counts, so a target is held until its last control lets go. */
double holds_strength(const struct holds *holds, int target);

/* What is held now, by all controls or by one, no longer counts as a visitor. */
void holds_cancel(struct holds *holds);
void holds_cancel_one(struct holds *holds, uint32_t control);

/* When the last active hold will expire, or 0 if there is none. */
uint64_t holds_active_until(const struct holds *holds);

/* When the next hold will expire, or UINT64_MAX. */
uint64_t holds_next_expiry(const struct holds *holds);

/* Marks one hold whose time is up and returns it, or returns NULL. */
const struct held_control *holds_expire(struct holds *holds, uint64_t now_ns);

bool hold_is_jammed(const struct held_control *hold);
const char *hold_target_name(const struct held_control *hold);
