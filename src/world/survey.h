/*
 * What the tour knows of a maze. A shot is a camera in the middle of a cell, facing one of 16 ways.
 * A move leads from one shot to the next in a beat, and costs more the worse it is to watch.
 */
#pragma once

#include "world/maze.h"
#include "world/pose.h"

enum {
	SHOT_HEADINGS = 16,
	SHOTS = RAYBOX_MAP_SIZE * RAYBOX_MAP_SIZE * SHOT_HEADINGS,
	SHOT_MOVES_MAX = 25,
	SURVEY_HALVES = 2 * RAYBOX_MAP_SIZE, /* half steps, for the middles of moves */
	SURVEY_FAN = 4 * SHOT_HEADINGS,      /* rays cast all round from each place */
	SURVEY_STEPS = SURVEY_HALVES + SHOT_HEADINGS + 3,
};

struct shot {
	uint32_t moves; /* a bit for each of its heading's moves that no wall is in the way of */
	uint32_t clear_moves; /* those that show no wall from too close */
	uint8_t dullness;
	uint8_t subject; /* the type of wall that it is a good portrait of, or 0 */
	bool is_in_open; /* the tour can go on from here for ever with clear moves */
};

struct shot_move {
	int16_t offset; /* from the shot's number to the next one's */
	uint8_t cost;
	int8_t dx, dy, turn, slant;
};

/* All zero is of no maze. A plain value. */
struct survey {
	uint32_t map[RAYBOX_MAP_SIZE];
	struct maze_part part; /* the one that the tour keeps to */
	bool is_cramped;       /* clear moves alone would show too little of it */
	struct shot_move moves[SHOT_HEADINGS][SHOT_MOVES_MAX];
	struct shot shots[SHOTS];

	/* While it is being made. */
	int steps_done, hub;
	struct maze_ray rays[SURVEY_FAN];
	uint32_t clear_headings[SURVEY_HALVES][SURVEY_HALVES]; /* a bit for each half step */
};

bool survey_is_of(const struct survey *survey, const struct raybox_rom *rom);

/*
 * Starts on the part of the maze that `from` is in, unless it has done so already. It takes the
 * largest part instead if that is more than twice the size. The map must have some floor.
 * It leaves `part` ready, and the `subject` of each shot in that cell.
 */
void survey_start(struct survey *survey, const struct raybox_rom *rom, const struct pose *from);

/* Takes up to so many SURVEY_STEPS, each less work than a frame. Returns whether it is done. */
bool survey_continue(struct survey *survey, int steps);

/* The shot in the same cell of the map that faces most nearly the same way. */
int shot_near(const struct pose *pose);
struct pose shot_pose(int shot);
