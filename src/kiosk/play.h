/* Who moves the view when no script does: the tour, or a visitor playing. It allocates nothing. */
#pragma once

#include "chips/raybox/registers.h"
#include "control/play_command.h"
#include "world/player.h"
#include "world/tour.h"

struct play {
	bool shows_map;

	uint64_t random;
	struct tour tour;
	struct player player;
	double levels[PLAY_LEVELS];
	double taps[PLAY_MOVEMENTS]; /* the highest level since the last step */
	struct player_wish once;     /* what has been asked since the last step */
	bool asked;
};

void play_init(struct play *play, uint64_t seed);

/*
 * The tour starts from this view, or from the nearest good place if it is in a wall. Whatever the
 * last visitor left on, such as the map, goes off.
 */
void play_start_tour(struct play *play, const struct raybox_registers *from);

/* Moves `registers` on along the tour, with the sky, floor and leak of a reset. */
void play_tour(struct play *play, double seconds, struct raybox_registers *registers);

/* Takes a visitor's command. Its effect comes with the next play_game(). */
void play_take(struct play *play, const struct play_command *command);

/*
 * Moves `registers` as the visitor asks. They may have been changed by anything else since the last
 * call, and the game goes on from there; while nothing is asked it leaves them exactly as they are.
 */
void play_game(struct play *play, double seconds, struct raybox_registers *registers);

/* Whether play_game() has more to do: a key is held, or a flash is fading. */
bool play_is_busy(const struct play *play);
