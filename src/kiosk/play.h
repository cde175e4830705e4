/*
 * The game: what commands and controls ask of the player. It allocates nothing.
 *
 * `registers` may have been changed by anything else since the last call, and the game goes on from
 * there. While nothing is asked it leaves them exactly as they are.
 */
#pragma once

#include "chips/raybox/raybox.h"
#include "control/play_command.h"
#include "world/player.h"

/* Starts all zero. */
struct play {
	struct player player;
	double levels[PLAY_LEVELS];    /* as commands set them */
	double held[PLAY_LEVELS];      /* by visitors' controls; the higher of the two counts */
	double unseen[PLAY_MOVEMENTS]; /* the highest that was set since the last frame */
	bool fires;                    /* in the next frame */
};

/* These two do what a command asks of some levels, and of a player, if it is about them. */
void play_set_levels(double levels[PLAY_LEVELS], const struct play_command *command);
void play_act(struct player *player, const struct raybox_rom *rom,
	      const struct play_command *command, struct raybox_registers *registers);

/*
 * Whatever takes no time is done at once, so that it keeps its place among other commands. So is a
 * movement that began and ended between two frames, which counts for one.
 */
void play_take(struct play *play, const struct raybox_rom *rom, const struct play_command *command,
	       struct raybox_registers *registers);
void play_hold(struct play *play, const struct raybox_rom *rom, const double held[PLAY_LEVELS],
	       struct raybox_registers *registers);

double play_level(const struct play *play, enum play_action action);

/* Runs a frame of this length. */
void play_game(struct play *play, const struct raybox_rom *rom, double seconds,
	       struct raybox_registers *registers);

/* Whether play_game() has more to do: a key is held, or a flash is fading. */
bool play_is_busy(const struct play *play);

/* Takes the flash off the chip's registers, or its fading would undo a write that comes next. */
void play_end_flash(struct play *play, struct raybox *chip);
