/*
 * Each leg is the cheapest chain of moves to its last shot. Besides its own cost, a move pays for
 * showing what was seen lately, and for a whim that is drawn anew for each leg and cell. So the
 * camera takes long, open ways, and a different one each time.
 */
#include "world/route.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/util.h"
#include "world/maze.h"

#define PORTRAIT_ZOOM 1.12

enum {
	WALL_TYPES = 3,
	UNREACHED = UINT16_MAX,
	LINGER_BEATS = 1,
	LEG_BEATS_MIN = 8,
	FAMILIAR = 150,
	FORGETTING = 5, /* a leg, so some thirty legs in all */
	WHIM_MAX = 48,
	GOAL_WHIM_MAX = 40,
};

struct search {
	uint16_t cost[SHOTS], previous[SHOTS];
	uint8_t beats[SHOTS];
	uint8_t whim[SHOTS / SHOT_HEADINGS];
	/* A ring of the shots whose cost has dropped since their moves were tried. */
	uint16_t queue[SHOTS];
	bool queued[SHOTS];
	unsigned head, tail;
};

static int outlook_of(int shot)
{
	int cell = shot / SHOT_HEADINGS, quarter = (shot + 2) % SHOT_HEADINGS / 4;

	return 4 * cell + quarter;
}

static void reach(struct search *search, int shot, int from, int cost)
{
	search->cost[shot] = (uint16_t)cost;
	search->previous[shot] = (uint16_t)from;
	search->beats[shot] = (uint8_t)(search->beats[from] + 1);
	if (!search->queued[shot])
		search->queue[search->tail++ % SHOTS] = (uint16_t)shot;
	search->queued[shot] = true;
}

static void try_moves(struct search *search, const struct route *route, int from)
{
	struct shot_move moves[SHOT_MOVES_MAX];
	int count = shot_moves(from, moves);

	for (int i = 0; i < count; i++) {
		int to = moves[i].to;
		int cost = search->cost[from] + moves[i].cost + search->whim[to / SHOT_HEADINGS] +
			   route->familiarity[outlook_of(to)];

		/* Once on good ground, the search stays there. */
		if (shot_leads_on(from) && (moves[i].cost >= SHOT_COST_UGLY || !shot_leads_on(to)))
			continue;
		if (cost < search->cost[to])
			reach(search, to, from, cost);
	}
}

static void search_from_here(struct search *search, struct route *route)
{
	memset(search, 0, sizeof(*search));
	memset(search->cost, 0xff, sizeof(search->cost));
	for (size_t i = 0; i < COUNT_OF(search->whim); i++)
		search->whim[i] = (uint8_t)random_below(&route->random, WHIM_MAX);
	reach(search, route->shot, route->shot, 0);
	while (search->head != search->tail) {
		int shot = search->queue[search->head++ % SHOTS];

		search->queued[shot] = false;
		try_moves(search, route, shot);
	}
}

/* The portrait whose way there is the best to watch, beat for beat. -1 if none is in reach. */
static int choose_goal(const struct search *search, struct route *route)
{
	int goal = -1, best = INT_MAX;

	for (int shot = 0; shot < SHOTS; shot++) {
		if (search->cost[shot] == UNREACHED || search->beats[shot] <= LEG_BEATS_MIN ||
		    shot_subject(shot) != route->subject || !shot_leads_on(shot))
			continue;

		int score = search->cost[shot] / search->beats[shot] +
			    route->familiarity[outlook_of(shot)] +
			    (int)random_below(&route->random, GOAL_WHIM_MAX);
		if (score < best) {
			best = score;
			goal = shot;
		}
	}
	return goal;
}

static bool plan_leg(struct route *route)
{
	struct search search;
	int length = 0;

	route->subject = route->subject % WALL_TYPES + 1;
	for (int i = 0; i < ROUTE_OUTLOOKS; i++)
		route->familiarity[i] = (uint8_t)int_max(route->familiarity[i] - FORGETTING, 0);
	search_from_here(&search, route);

	int shot = choose_goal(&search, route);
	/* An overlong leg loses its far end. */
	for (; shot >= 0 && shot != route->shot; shot = search.previous[shot]) {
		if (length == ROUTE_LEG_MAX)
			length = 0;
		route->leg[length++] = (uint16_t)shot;
	}
	route->leg_length = length;
	return length > 0;
}

static int nearest_good_shot(const struct pose *pose)
{
	double least = INFINITY;
	int nearest = 0;

	for (int shot = 0; shot < SHOTS; shot++) {
		struct pose there = shot_pose(shot);
		double apart = hypot(there.x - pose->x, there.y - pose->y) +
			       fabs(remainder(there.heading - pose->heading, 2 * M_PI)) / 2;

		if (shot_leads_on(shot) && apart < least) {
			least = apart;
			nearest = shot;
		}
	}
	return nearest;
}

void route_start(struct route *route, uint64_t seed, struct pose *start)
{
	shots_survey();
	*route = (struct route){.random = seed, .shot = shot_near(start)};
	route->subject = (int)random_below(&route->random, WALL_TYPES);
	if (maze_is_wall(start->x, start->y) || !plan_leg(route)) {
		route->shot = nearest_good_shot(start);
		*start = shot_pose(route->shot);
	}
	/* The first beat leads to the middle of the cell, clear of any corner. */
	route->lingering = 1;
}

struct pose route_next(struct route *route)
{
	if (route->lingering > 0) {
		route->lingering--;
	} else if (route->leg_length > 0 || plan_leg(route)) {
		route->shot = route->leg[--route->leg_length];
		route->familiarity[outlook_of(route->shot)] = FAMILIAR;
		route->lingering = route->leg_length == 0 ? LINGER_BEATS : 0;
	}

	struct pose pose = shot_pose(route->shot);
	if (route->leg_length == 0 && route->lingering == 0)
		pose.zoom = PORTRAIT_ZOOM;
	return pose;
}
