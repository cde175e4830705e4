/*
 * Each leg is the cheapest chain of moves to its last shot. Besides its own cost, a move pays for
 * showing what was seen lately, and for a random jitter that is drawn anew for each leg and cell.
 * So the camera takes long, open ways, and a different one each time.
 *
 * Where there is room, a wall is shown from too close only on the way out of a corner in which a
 * visitor left the camera. In a cramped maze there is no other way round a bend.
 */
#include "world/route.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/util.h"

#define PORTRAIT_ZOOM 1.12
#define SEARCH_SHARE 0.25 /* of the first beat is left for the search, after the survey */

enum {
	WALL_TYPES = 3,
	UNREACHED = UINT16_MAX,
	LINGER_BEATS = 1,
	LEG_BEATS_MIN = 9,
	FAMILIAR = 150,
	FORGETTING = 5, /* of familiarity with each leg, so a view is fresh after thirty */
	JITTER_MAX = 48,
	GOAL_JITTER_MAX = 40,
	UGLY_COST = 1000,
	CRAMPED_UGLY_COST = 60,
	RATED_A_STEP = 16,
	SEARCH_STEPS = 6000, /* more than most searches take */
};

static int view_of(int shot)
{
	int cell = shot / SHOT_HEADINGS, quarter = (shot + 2) % SHOT_HEADINGS / 4;

	return 4 * cell + quarter;
}

static void reach(struct route_search *search, int shot, int from, int cost)
{
	search->cost[shot] = (uint16_t)cost;
	search->previous[shot] = (uint16_t)from;
	search->beats[shot] = (uint8_t)int_min(search->beats[from] + (shot != from), UINT8_MAX);
	if (!search->queued[shot])
		search->queue[search->tail++ % SHOTS] = (uint16_t)shot;
	search->queued[shot] = true;
}

static void try_moves(struct route *route, int from)
{
	const struct survey *survey = &route->survey;
	struct route_search *search = &route->search;
	const struct shot *shot = &survey->shots[from];
	/* Once in the open, the search stays there. */
	bool clear_only = shot->is_in_open && !survey->is_cramped;
	int ugly_cost = survey->is_cramped ? CRAMPED_UGLY_COST : UGLY_COST;

	for (uint32_t left = clear_only ? shot->clear_moves : shot->moves; left; left &= left - 1) {
		int i = __builtin_ctz(left);
		const struct shot_move *move = &survey->moves[from % SHOT_HEADINGS][i];
		int to = from + move->offset;
		int cost = search->cost[from] + move->cost + survey->shots[to].dullness +
			   search->jitter[to / SHOT_HEADINGS] + route->familiarity[view_of(to)] +
			   (shot->clear_moves >> i & 1 ? 0 : ugly_cost);

		if (cost < search->cost[to] && (!clear_only || survey->shots[to].is_in_open))
			reach(search, to, from, cost);
	}
}

/*
 * The best goal is a portrait of the next type of wall, whose way there is the best to watch, beat
 * for beat. A small maze may have none, so each thing that a goal lacks only counts against it.
 */
static void rate_goal(struct route *route, int goal)
{
	struct route_search *search = &route->search;
	const struct shot *shot = &route->survey.shots[goal];
	int beats = search->beats[goal];

	if (search->cost[goal] == UNREACHED || beats == 0)
		return;

	int score = search->cost[goal] / beats + route->familiarity[view_of(goal)] +
		    (int)random_below(&route->random, GOAL_JITTER_MAX);
	if (route->survey.is_cramped)
		score += (shot->subject == route->subject ? 0 : 30) + shot->dullness +
			 30 * int_max(LEG_BEATS_MIN - beats, 0);
	else
		score += (shot->subject == route->subject ? 0
			  : shot->subject                 ? 500
							  : 600) +
			 500 * int_max(LEG_BEATS_MIN - beats, 0) + (shot->is_in_open ? 0 : 10000);
	if (score < search->goal_score) {
		search->goal_score = score;
		search->goal = goal;
	}
}

static void start_search(struct route *route, int from)
{
	struct route_search *search = &route->search;

	route->subject = route->subject % WALL_TYPES + 1;
	memset(search->cost, 0xff, sizeof(search->cost));
	memset(search->queued, 0, sizeof(search->queued));
	for (size_t i = 0; i < COUNT_OF(search->jitter); i++)
		search->jitter[i] = (uint8_t)random_below(&route->random, JITTER_MAX);
	search->head = search->tail = 0;
	search->start = search->goal = from;
	search->rated = search->beats[from] = 0;
	search->goal_score = INT_MAX;
	reach(search, from, from, 0);
}

static void run_search(struct route *route, int steps)
{
	struct route_search *search = &route->search;

	for (; steps > 0 && search->head != search->tail; steps--) {
		int shot = search->queue[search->head++ % SHOTS];

		search->queued[shot] = false;
		try_moves(route, shot);
	}
	for (; steps > 0 && search->rated < SHOTS; steps--)
		for (int i = 0; i < RATED_A_STEP; i++)
			rate_goal(route, search->rated++);
}

void route_plan_ahead(struct route *route, double beats)
{
	/* The first beat needs neither a survey nor a leg, and has to make both. */
	double beats_left = route->leg_length + SEARCH_SHARE;

	if (survey_continue(&route->survey, (int)ceil(SURVEY_STEPS * beats)))
		run_search(route, (int)ceil(SEARCH_STEPS * beats / beats_left));
}

static void start_leg(struct route *route)
{
	const struct route_search *search = &route->search;

	survey_continue(&route->survey, SURVEY_STEPS);
	run_search(route, INT_MAX);
	route->leg_length = 0;
	for (int shot = search->goal; shot != search->start; shot = search->previous[shot]) {
		/* An overlong leg loses its far end. */
		if (route->leg_length == ROUTE_LEG_MAX)
			route->leg_length = 0;
		route->leg[route->leg_length++] = (uint16_t)shot;
	}
	for (int i = 0; i < ROUTE_VIEWS; i++)
		route->familiarity[i] = (uint8_t)int_max(route->familiarity[i] - FORGETTING, 0);
	for (int i = 0; i < route->leg_length; i++)
		route->familiarity[view_of(route->leg[i])] = FAMILIAR;
	start_search(route, route->leg[0]);
}

static int nearest_good_shot(const struct survey *survey, int from)
{
	int nearest = 0, least = INT_MAX;

	for (int shot = 0; shot < SHOTS; shot++) {
		int dx = shot / SHOT_HEADINGS % RAYBOX_MAP_SIZE -
			 from / SHOT_HEADINGS % RAYBOX_MAP_SIZE;
		int dy = shot / SHOT_HEADINGS / RAYBOX_MAP_SIZE -
			 from / SHOT_HEADINGS / RAYBOX_MAP_SIZE;
		int apart = 64 * (dx * dx + dy * dy) + survey->shots[shot].dullness;

		if (apart < least && (survey->is_cramped ? survey->shots[shot].moves != 0
							 : survey->shots[shot].is_in_open)) {
			least = apart;
			nearest = shot;
		}
	}
	return nearest;
}

void route_start(struct route *route, const struct raybox_rom *rom, uint64_t seed,
		 struct pose *start)
{
	survey_start(&route->survey, rom, start);
	route->shot = shot_near(start);
	if (!maze_part_has(&route->survey.part, (int)start->x, (int)start->y)) {
		survey_continue(&route->survey, SURVEY_STEPS);
		route->shot = nearest_good_shot(&route->survey, route->shot);
		*start = shot_pose(route->shot);
	}
	route->random = seed;
	route->subject = (int)random_below(&route->random, WALL_TYPES);
	route->leg_length = 0;
	/* The first beat leads to the middle of the cell, clear of any corner. */
	route->lingering = 1;
	memset(route->familiarity, 0, sizeof(route->familiarity));
	start_search(route, route->shot);
}

struct pose route_next(struct route *route)
{
	bool arrives = false;

	if (route->lingering > 0) {
		arrives = --route->lingering == 0 && route->survey.shots[route->shot].subject;
	} else {
		if (route->leg_length == 0)
			start_leg(route);
		route->shot = route->leg[--route->leg_length];
		route->lingering = route->leg_length == 0 ? LINGER_BEATS : 0;
	}

	struct pose pose = shot_pose(route->shot);
	pose.zoom = arrives ? PORTRAIT_ZOOM : 1;
	return pose;
}
