/*
 * Where the tour goes. A beat is the time of one move, about a second. A leg is a chain of moves
 * that ends on a portrait: a close, clear view of a wall, of each type in turn.
 */
#pragma once

#include "world/survey.h"

enum {
	ROUTE_LEG_MAX = 64,      /* beats */
	ROUTE_VIEWS = SHOTS / 4, /* a cell and a quarter of the compass */
};

/* The search for the leg after this one. */
struct route_search {
	int start;
	uint16_t cost[SHOTS], previous[SHOTS];
	uint8_t beats[SHOTS];
	uint8_t jitter[SHOTS / SHOT_HEADINGS];
	/* A ring of the shots whose cost has dropped since their moves were tried. */
	uint16_t queue[SHOTS];
	bool queued[SHOTS];
	unsigned head, tail;
	/* Once that is empty, each shot is rated as a goal. */
	int rated, goal, goal_score;
};

/* Starts all zero. */
struct route {
	struct survey survey;
	struct route_search search;
	uint64_t random;
	uint16_t leg[ROUTE_LEG_MAX]; /* the shots to come, the next one last */
	int leg_length;
	int shot;
	int lingering; /* beats left on this shot */
	int subject;
	uint8_t familiarity[ROUTE_VIEWS]; /* high if seen lately */
};

/* `start` is within the map. If it is not in the part that the tour keeps to, it is moved there. */
void route_start(struct route *route, const struct raybox_rom *rom, uint64_t seed,
		 struct pose *start);

/*
 * Does some of the planning for the next leg, in proportion to the `beats` that have passed, so
 * that no one frame has to do it all. It changes when the work is done, and never its result.
 */
void route_plan_ahead(struct route *route, double beats);

/* The pose for the next beat. */
struct pose route_next(struct route *route);
