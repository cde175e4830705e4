/* A camera that wanders through the maze for ever. A plain value; it allocates nothing. */
#pragma once

#include "world/pose.h"
#include "world/route.h"

enum {
	TOUR_KNOTS = 4
};

/* Starts all zero. It keeps its survey from one start to the next. */
struct tour {
	struct route route;
	struct pose knots[TOUR_KNOTS]; /* of the spline's present piece */
	double progress;               /* through that piece, from 0 to 1 */
};

/*
 * Sets off gently from `from`, or from the nearest good place if that is in a wall or shut in.
 * The same maze, seed and view give the same tour. `rom` is borrowed for the call only.
 */
void tour_start(struct tour *tour, const struct raybox_rom *rom, uint64_t seed,
		const struct raybox_pov *from);

/* Moves on by `seconds` (a minute at most), and returns the view there. */
struct raybox_pov tour_step(struct tour *tour, double seconds);

static inline bool tour_is_of(const struct tour *tour, const struct raybox_rom *rom)
{
	return survey_is_of(&tour->route.survey, rom);
}
