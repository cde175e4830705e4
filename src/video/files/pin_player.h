/* A ray caster that is driven at its pins, with a checksum of all that they show. */
#pragma once

#include "video/files/pin_script.h"

enum {
	PIN_PLAYER_BATCH = 8 * RAYBOX_LINE_CLOCKS /* small enough to stay in the first cache */
};

struct pin_player {
	struct raybox chip;
	uint32_t checksum;
	uint16_t outputs[PIN_PLAYER_BATCH]; /* of the latest batch */
};

/* Powers the chip up, with all state zero. */
void pin_player_start(struct pin_player *player, enum raybox_variant variant);

/*
 * Plays one batch from the next `count` holds, and returns how many clocks that was. It moves past
 * those that it finishes, and takes the clocks that it played off one that is too long for a batch.
 */
size_t pin_player_play(struct pin_player *player, struct raybox_hold **holds, size_t count);

/* Gives the checksum since the last check, and starts the next. False if `check` gives another. */
bool pin_player_check(struct pin_player *player, const struct pin_check *check, uint32_t *checksum);
