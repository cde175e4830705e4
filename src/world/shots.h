/*
 * The tour's storyboard. A shot is a camera in the middle of a cell, facing one of 16 ways. A move
 * leads from one shot to the next in a beat, and costs more the worse it is to watch.
 */
#pragma once

#include <stdint.h>

#include "chips/raybox/rom.h"
#include "world/pose.h"

enum {
	SHOT_HEADINGS = 16,
	SHOTS = RAYBOX_MAP_SIZE * RAYBOX_MAP_SIZE * SHOT_HEADINGS,
	SHOT_MOVES_MAX = 25,
	/* A move that shows a wall from too close costs this much more. It is only for escapes. */
	SHOT_COST_UGLY = 2000,
};

struct shot_move {
	int to;
	int cost;
};

/* Looks the maze over, once. Call it before anything below. */
void shots_survey(void);

/* The shot in the same cell of the map that faces most nearly the same way. */
int shot_near(const struct pose *pose);
struct pose shot_pose(int shot);

/* Returns how many moves there are from `shot`. */
int shot_moves(int shot, struct shot_move moves[SHOT_MOVES_MAX]);

/* Whether the tour can go on from `shot` without any ugly move. */
bool shot_leads_on(int shot);

/* The type of wall that `shot` is a good portrait of, or 0. */
int shot_subject(int shot);
