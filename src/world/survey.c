#include "world/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

#define FILLING_DISTANCE 0.8F /* a wall this near fills the picture from top to bottom */
#define BEST_WALL_SHARE 0.42F
#define ENOUGH_RARE_SHARE 0.15F
#define CLEAR_AHEAD 1.2F
#define CLEAR_AROUND 1.0F /* a little to each side, where the spline may stray */
#define PORTRAIT_NEAREST 1.4F
#define PORTRAIT_FARTHEST 2.6F

enum {
	TURN_MAX = 2,       /* headings in a beat */
	SLANT_MAX = 3,      /* headings between where the camera looks and where it goes */
	UGLY_SLANT_MAX = 2, /* the same, with a wall too close */
	FAN = SURVEY_FAN,
	HALF_VIEW = 4, /* rays from the middle of a picture to its edge */
};

int shot_near(const struct pose *pose)
{
	int cell =
		(int)pose->y % RAYBOX_MAP_SIZE * RAYBOX_MAP_SIZE + (int)pose->x % RAYBOX_MAP_SIZE;

	return cell * SHOT_HEADINGS +
	       ((int)lround(pose->heading / (2 * M_PI) * SHOT_HEADINGS) & (SHOT_HEADINGS - 1));
}

struct pose shot_pose(int shot)
{
	int cell = shot / SHOT_HEADINGS, row = cell / RAYBOX_MAP_SIZE;

	return (struct pose){cell % RAYBOX_MAP_SIZE + 0.5, row + 0.5,
			     shot % SHOT_HEADINGS * 2 * M_PI / SHOT_HEADINGS, 1};
}

static uint32_t find_clear_headings(const struct maze_hit fan[FAN])
{
	uint32_t clear = 0;

	for (int at = 0; at < FAN; at += 2)
		if (fan[at].distance >= CLEAR_AHEAD && fan[at + 1].distance >= CLEAR_AROUND &&
		    fan[(at + FAN - 1) % FAN].distance >= CLEAR_AROUND)
			clear |= 1U << at / 2;
	return clear;
}

/* A thin strip of far walls between sky and floor is as dull as one wall from close up. */
static void judge(struct shot *shot, const struct maze_hit fan[FAN], int ahead)
{
	/* Shares of the picture, from 0 to 1. Walls that loom fill its height. */
	float wall = 0, rare_wall = 0, looming = 0, ray_width = 1.0F / (2 * HALF_VIEW + 1);

	for (int at = ahead - HALF_VIEW; at <= ahead + HALF_VIEW; at++) {
		struct maze_hit hit = fan[at & (FAN - 1)];
		float area = hit.distance > FILLING_DISTANCE
				     ? ray_width * FILLING_DISTANCE / hit.distance
				     : ray_width;

		wall += area;
		rare_wall += hit.wall > 1 ? area : 0;
		looming += hit.distance < CLEAR_AROUND ? ray_width : 0;
	}
	shot->dullness =
		(uint8_t)(200 * fabsf(wall - BEST_WALL_SHARE) + 40 * looming +
			  (rare_wall < ENOUGH_RARE_SHARE ? 100 * (ENOUGH_RARE_SHARE - rare_wall)
							 : 0));
	if (fan[ahead].distance >= PORTRAIT_NEAREST && fan[ahead].distance <= PORTRAIT_FARTHEST &&
	    looming < 0.2F)
		shot->subject = (uint8_t)fan[ahead].wall;
}

/* Whether all the cells that a half-step position touches are in the part. */
static bool is_walked(const struct maze_part *part, int x, int y)
{
	return maze_part_has(part, x / 2, y / 2) && maze_part_has(part, (x + 1) / 2, y / 2) &&
	       maze_part_has(part, x / 2, (y + 1) / 2) &&
	       maze_part_has(part, (x + 1) / 2, (y + 1) / 2);
}

/* From a place that is given in half steps. */
static void look_around(struct survey *survey, int x, int y)
{
	struct shot *shots = &survey->shots[(y / 2 * RAYBOX_MAP_SIZE + x / 2) * SHOT_HEADINGS];
	bool is_middle = x % 2 == 0 && y % 2 == 0;
	struct maze_hit fan[FAN];

	if (!is_walked(&survey->part, x, y))
		return;
	for (int at = 0; at < FAN; at++)
		fan[at] = maze_cast(survey->map, (float)(x + 1) / 2, (float)(y + 1) / 2,
				    &survey->rays[at], is_middle ? SURVEY_HALVES : CLEAR_AHEAD);
	survey->clear_headings[y][x] = find_clear_headings(fan);
	for (int heading = 0; heading < SHOT_HEADINGS && is_middle; heading++)
		judge(&shots[heading], fan, heading * FAN / SHOT_HEADINGS);
}

/* Turns on the spot, and steps to the eight neighbours that are within a slant of the heading. */
static int list_moves(struct shot_move *moves, int heading)
{
	static const int8_t steps[8][2] = {{0, 1},  {1, 1},   {1, 0},  {1, -1},
					   {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}};
	int count = 0;

	for (int turn = -TURN_MAX; turn <= TURN_MAX; turn++) {
		int turned = ((heading + turn) & (SHOT_HEADINGS - 1)) - heading;

		if (turn != 0)
			moves[count++] =
				(struct shot_move){(int16_t)turned, (uint8_t)(30 + 7 * turn * turn),
						   .turn = (int8_t)turn};
		for (int course = (heading - SLANT_MAX + 1) & ~1; course <= heading + SLANT_MAX;
		     course += 2) {
			const int8_t *step = steps[(course & (SHOT_HEADINGS - 1)) / 2];
			int slant = int_max(abs(heading - course), abs(heading + turn - course));

			if (slant <= SLANT_MAX)
				moves[count++] = (struct shot_move){
					(int16_t)((step[1] * RAYBOX_MAP_SIZE + step[0]) *
							  SHOT_HEADINGS +
						  turned),
					(uint8_t)(10 + 7 * turn * turn + 3 * slant * slant),
					step[0],
					step[1],
					(int8_t)turn,
					(int8_t)slant};
		}
	}
	return count;
}

/* The map's edge is all wall, so no move leaves it. */
static void find_moves(struct survey *survey, int x, int y, int heading, int count)
{
	struct shot *shot = &survey->shots[(y * RAYBOX_MAP_SIZE + x) * SHOT_HEADINGS + heading];

	for (int i = 0; i < count; i++) {
		const struct shot_move *move = &survey->moves[heading][i];
		uint32_t half_way = survey->clear_headings[2 * y + move->dy][2 * x + move->dx] >>
				    ((2 * heading + move->turn) & 31);
		uint32_t at_end = survey->clear_headings[2 * (y + move->dy)][2 * (x + move->dx)] >>
				  (2 * (heading + move->turn) & 31);

		if (half_way & at_end & 1)
			shot->clear_moves |= 1U << i;
		else if (move->slant <= UGLY_SLANT_MAX &&
			 is_walked(&survey->part, 2 * x + move->dx, 2 * y + move->dy))
			shot->moves |= 1U << i;
	}
	shot->moves |= shot->clear_moves;
}

/* The best shot of the cell with the most room, which is likely to be in the largest hall. */
static int find_hub(const struct survey *survey)
{
	int hub = 0, most = -1;

	for (int first = 0; first < SHOTS; first += SHOT_HEADINGS) {
		int room = 0, best = first;

		for (int shot = first; shot < first + SHOT_HEADINGS && survey->shots[shot].moves;
		     shot++) {
			room += 1 + __builtin_popcount(survey->shots[shot].clear_moves);
			if (survey->shots[shot].clear_moves > survey->shots[best].clear_moves)
				best = shot;
		}
		if (room > most) {
			most = room;
			hub = best;
		}
	}
	return hub;
}

static bool has_move_into_open(const struct survey *survey, int shot)
{
	for (uint32_t left = survey->shots[shot].clear_moves; left; left &= left - 1)
		if (survey->shots[shot +
				  survey->moves[shot % SHOT_HEADINGS][__builtin_ctz(left)].offset]
			    .is_in_open)
			return true;
	return false;
}

/* Those from which clear moves lead to the hub. Alternating sweeps take the fewest rounds. */
static void find_shots_in_open(struct survey *survey, int hub)
{
	survey->shots[hub].is_in_open = true;
	for (int flip = 0, grew = true; grew; flip ^= SHOTS - 1) {
		grew = false;
		for (int i = 0; i < SHOTS; i++)
			if (!survey->shots[i ^ flip].is_in_open &&
			    has_move_into_open(survey, i ^ flip))
				grew = survey->shots[i ^ flip].is_in_open = true;
	}
}

/* How many cells the tour can get to from the hub, and back from, with clear moves alone. */
static int count_cells_in_reach(const struct survey *survey, int hub)
{
	uint16_t queue[SHOTS] = {(uint16_t)hub}, headings_seen[SHOTS / SHOT_HEADINGS] = {0};
	int cells = 0;

	for (int head = 0, tail = 1; head < tail; head++) {
		int from = queue[head];

		for (uint32_t left = survey->shots[from].clear_moves; left; left &= left - 1) {
			int to = from +
				 survey->moves[from % SHOT_HEADINGS][__builtin_ctz(left)].offset;
			uint16_t *seen = &headings_seen[to / SHOT_HEADINGS];

			if (*seen >> to % SHOT_HEADINGS & 1 || !survey->shots[to].is_in_open)
				continue;
			cells += *seen == 0;
			*seen |= (uint16_t)(1U << to % SHOT_HEADINGS);
			queue[tail++] = (uint16_t)to;
		}
	}
	return cells;
}

bool survey_is_of(const struct survey *survey, const struct raybox_rom *rom)
{
	return memcmp(survey->map, rom->map, sizeof(survey->map)) == 0;
}

void survey_start(struct survey *survey, const struct raybox_rom *rom, const struct pose *from)
{
	struct maze_part part = maze_part(rom, (int)from->x, (int)from->y),
			 largest = maze_largest_part(rom);

	if (2 * part.size < largest.size)
		part = largest;
	if (!survey_is_of(survey, rom) || memcmp(&part, &survey->part, sizeof(part)) != 0) {
		memset(survey, 0, sizeof(*survey));
		memcpy(survey->map, rom->map, sizeof(survey->map));
		survey->part = part;
		for (int at = 0; at < FAN; at++)
			survey->rays[at] = maze_ray(at * 2 * M_PI / FAN);
	}
	look_around(survey, 2 * (int)from->x, 2 * (int)from->y);
}

static void find_all_moves(struct survey *survey, int heading)
{
	int count = list_moves(survey->moves[heading], heading);

	for (int y = 0; y < RAYBOX_MAP_SIZE; y++)
		for (int x = 0; x < RAYBOX_MAP_SIZE; x++)
			if (maze_part_has(&survey->part, x, y))
				find_moves(survey, x, y, heading, count);
}

static void take_step(struct survey *survey, int step)
{
	if (step < SURVEY_HALVES)
		for (int x = 0; x < SURVEY_HALVES; x++)
			look_around(survey, x, step);
	else if (step < SURVEY_HALVES + SHOT_HEADINGS)
		find_all_moves(survey, step - SURVEY_HALVES);
	else if (step == SURVEY_STEPS - 3)
		survey->hub = find_hub(survey);
	else if (step == SURVEY_STEPS - 2)
		find_shots_in_open(survey, survey->hub);
	else
		survey->is_cramped =
			3 * count_cells_in_reach(survey, survey->hub) < 2 * survey->part.size;
}

bool survey_continue(struct survey *survey, int steps)
{
	for (; steps > 0 && survey->steps_done < SURVEY_STEPS; steps--)
		take_step(survey, survey->steps_done++);
	return survey->steps_done == SURVEY_STEPS;
}
