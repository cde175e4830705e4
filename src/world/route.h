/* Where the tour goes: leg after leg, each ending on a portrait of the next type of wall. */
#pragma once

#include "world/shots.h"

enum {
	ROUTE_LEG_MAX = 64,         /* beats */
	ROUTE_OUTLOOKS = SHOTS / 4, /* a cell and a quarter of the compass */
};

struct route {
	uint64_t random;
	uint16_t leg[ROUTE_LEG_MAX]; /* the shots to come, the next one last */
	int leg_length;
	int shot;
	int lingering; /* beats left on this shot */
	int subject;
	uint8_t familiarity[ROUTE_OUTLOOKS]; /* high if seen lately */
};

/* `start` is within the map. If no route leaves from there, it is moved to where one does. */
void route_start(struct route *route, uint64_t seed, struct pose *start);

/* The pose for the next beat. */
struct pose route_next(struct route *route);
