/* A visitor in the maze. All that it changes is the chip's registers, as a real host would. */
#pragma once

#include "chips/raybox/rom.h"
#include "world/pose.h"

/* What is asked of the player for one step. All zero asks nothing. */
struct player_wish {
	/* These last for the step. The first four go from -1 to 1, the paces from 0 to 1. */
	double forward, right, turn_right, zoom_in;
	double run, crawl;
	bool noclip;
	/* These happen once. */
	double look_right; /* radians */
	int zoom_steps;
	int register_steps[RAYBOX_REGISTERS];
	bool fire, end_flash;
};

/* Starts zeroed. */
struct player {
	struct pose pose;                /* finer than the registers, so that slow steps add up */
	uint8_t value[RAYBOX_REGISTERS]; /* without the flash */
	double flash_seconds;            /* left to go */
	bool has_written;
	struct raybox_registers written;
};

/* Goes on from `registers`, whoever changed them last. With no wish they stay as they are. */
void player_step(struct player *player, const struct raybox_rom *rom,
		 const struct player_wish *wish, double seconds,
		 struct raybox_registers *registers);

bool player_is_flashing(const struct player *player);
