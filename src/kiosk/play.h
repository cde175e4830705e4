/* Who moves the view when nothing writes it: the tour, or the game. It allocates nothing. */
#pragma once

#include "chips/raybox/raybox.h"
#include "control/play_command.h"
#include "world/player.h"
#include "world/tour.h"

struct play {
	uint64_t random;
	struct tour tour;
	struct player player;
	double levels[PLAY_LEVELS];  /* as commands set them */
	double held[PLAY_LEVELS];    /* by visitors' controls; the higher of the two counts */
	double taps[PLAY_MOVEMENTS]; /* the highest level since the last step */
	struct player_wish once;     /* what has been asked since the last step */
	bool asked;
};

/* The tour starts from this view, or from the nearest good place if it is in a wall. */
void play_start_tour(struct play *play, const struct raybox_rom *rom,
		     const struct raybox_pov *from);

/* Changes `levels` as the command asks, if it is about them. */
void play_set_levels(double levels[PLAY_LEVELS], const struct play_command *command);

/* Their effect comes with the next play_game(). */
void play_take(struct play *play, const struct play_command *command);
void play_hold(struct play *play, enum play_action action, double strength);

double play_level(const struct play *play, enum play_action action);

/*
 * Moves `registers` as the visitor asks. They may have been changed by anything else since the last
 * call, and the game goes on from there; while nothing is asked it leaves them exactly as they are.
 */
void play_game(struct play *play, const struct raybox_rom *rom, double seconds,
	       struct raybox_registers *registers);

/* Whether play_game() has more to do: a key is held, or a flash is fading. */
bool play_is_busy(const struct play *play);

/*
 * Does at once all that was asked and takes no time, and ends a flash, so that a write which comes
 * next has the last word. If that is a view, it overrides taps of the movements too.
 */
void play_settle(struct play *play, struct raybox *chip, bool view_comes_next);
