#include "world/shots.h"

#include <math.h>
#include <stdlib.h>

#include "base/util.h"
#include "world/maze.h"

#define FILLING_DISTANCE 0.8 /* a wall this near fills the picture from top to bottom */
#define BEST_WALL_SHARE 0.42
#define ENOUGH_RARE_SHARE 0.15
#define CLEAR_AHEAD 1.2
#define CLEAR_AROUND 1.0 /* a little to each side, where the spline may stray */
#define STRAY_RADIANS 0.14
#define HALF_VIEW_RADIANS 0.42
#define PORTRAIT_NEAREST 1.4
#define PORTRAIT_FARTHEST 2.6

enum {
	TURN_MAX = 2,  /* headings in a beat */
	SLANT_MAX = 3, /* headings between where the camera looks and where it goes */
	HALVES = 2 * RAYBOX_MAP_SIZE,
	RAYS = 7,
};

/* All of it follows from the map, which never changes. */
static struct {
	bool done;
	/* Positions and headings both in half steps, for the middles of moves. A bit a heading. */
	uint32_t clear[HALVES][HALVES];
	struct {
		uint8_t dullness;
		unsigned char subject : 2, leads_on : 1;
	} shots[SHOTS];
} survey;

struct place {
	int x, y, heading;
};

static struct place place_of(int shot)
{
	int cell = shot / SHOT_HEADINGS;

	return (struct place){cell % RAYBOX_MAP_SIZE, cell / RAYBOX_MAP_SIZE, shot % SHOT_HEADINGS};
}

static int shot_at(int x, int y, int heading)
{
	return (y * RAYBOX_MAP_SIZE + x) * SHOT_HEADINGS + (heading & (SHOT_HEADINGS - 1));
}

int shot_near(const struct pose *pose)
{
	return shot_at((int)pose->x % RAYBOX_MAP_SIZE, (int)pose->y % RAYBOX_MAP_SIZE,
		       (int)lround(pose->heading / (2 * M_PI) * SHOT_HEADINGS));
}

struct pose shot_pose(int shot)
{
	struct place place = place_of(shot);

	return (struct pose){place.x + 0.5, place.y + 0.5, place.heading * 2 * M_PI / SHOT_HEADINGS,
			     1};
}

/* Whether the view is clear half-way between two places. Their headings are not wrapped. */
static bool is_clear(struct place a, struct place b)
{
	return survey.clear[a.y + b.y][a.x + b.x] >> ((a.heading + b.heading) & 31) & 1;
}

static int add_turns(struct place from, int dx, int dy, int course, struct shot_move *moves)
{
	bool stays = dx == 0 && dy == 0;
	int count = 0;

	for (int turn = -TURN_MAX; turn <= TURN_MAX; turn++) {
		struct place to = {from.x + dx, from.y + dy, from.heading + turn};
		int slant =
			stays ? 0 : int_max(abs(from.heading - course), abs(to.heading - course));
		int shot = shot_at(to.x, to.y, to.heading);
		bool ugly = !is_clear(from, to) || !is_clear(to, to);

		if (stays ? turn != 0 : slant <= (ugly ? 0 : SLANT_MAX))
			moves[count++] = (struct shot_move){
				shot, (stays ? 30 : 10) + 7 * turn * turn + 3 * slant * slant +
					      survey.shots[shot].dullness +
					      (ugly ? SHOT_COST_UGLY : 0)};
	}
	return count;
}

int shot_moves(int shot, struct shot_move moves[SHOT_MOVES_MAX])
{
	static const int steps[8][2] = {{0, 1},  {1, 1},   {1, 0},  {1, -1},
					{0, -1}, {-1, -1}, {-1, 0}, {-1, 1}};
	struct place from = place_of(shot);
	int count = add_turns(from, 0, 0, 0, moves);

	/* Only every second heading is a way to go. */
	for (int course = from.heading - SLANT_MAX; course <= from.heading + SLANT_MAX; course++) {
		const int *step = steps[(course & (SHOT_HEADINGS - 1)) / 2];

		if (course % 2 == 0 &&
		    !raybox_map_cell(&raybox_stock_rom, from.x + step[0], from.y + step[1]) &&
		    !raybox_map_cell(&raybox_stock_rom, from.x + step[0], from.y) &&
		    !raybox_map_cell(&raybox_stock_rom, from.x, from.y + step[1]))
			count += add_turns(from, step[0], step[1], course, moves + count);
	}
	return count;
}

static uint32_t find_clear_headings(double x, double y)
{
	uint32_t clear = 0;

	for (int half = 0; half < 2 * SHOT_HEADINGS; half++) {
		double heading = half * M_PI / SHOT_HEADINGS;

		if (maze_cast(x, y, heading).distance >= CLEAR_AHEAD &&
		    maze_cast(x, y, heading - STRAY_RADIANS).distance >= CLEAR_AROUND &&
		    maze_cast(x, y, heading + STRAY_RADIANS).distance >= CLEAR_AROUND)
			clear |= 1U << half;
	}
	return clear;
}

/* Shares of the picture, from 0 to 1. */
struct composition {
	double wall;
	double rare_wall; /* the blue and the purple */
	double looming;   /* of the width, taken by walls that fill the height */
};

static struct composition compose(const struct pose *pose)
{
	struct composition shares = {0};

	for (int i = 0; i < RAYS; i++) {
		double aside = HALF_VIEW_RADIANS * (2.0 * i / (RAYS - 1) - 1);
		struct maze_hit hit = maze_cast(pose->x, pose->y, pose->heading + aside);
		double height = FILLING_DISTANCE / fmax(hit.distance, FILLING_DISTANCE);

		shares.wall += height / RAYS;
		shares.rare_wall += hit.wall > 1 ? height / RAYS : 0;
		shares.looming += hit.distance < CLEAR_AROUND ? 1.0 / RAYS : 0;
	}
	return shares;
}

/* A thin strip of far walls between grey and grey is as dull as one wall from close up. */
static void judge(int shot)
{
	struct pose pose = shot_pose(shot);
	struct composition shares = compose(&pose);
	struct maze_hit ahead = maze_cast(pose.x, pose.y, pose.heading);

	survey.shots[shot].dullness =
		(uint8_t)lround(200 * fabs(shares.wall - BEST_WALL_SHARE) + 40 * shares.looming +
				100 * fmax(ENOUGH_RARE_SHARE - shares.rare_wall, 0));
	if (ahead.distance >= PORTRAIT_NEAREST && ahead.distance <= PORTRAIT_FARTHEST &&
	    shares.looming < 0.2)
		survey.shots[shot].subject = ahead.wall & 3;
}

static bool has_move_that_leads_on(int shot)
{
	struct shot_move moves[SHOT_MOVES_MAX];
	int count = shot_moves(shot, moves);

	for (int i = 0; i < count; i++)
		if (moves[i].cost < SHOT_COST_UGLY && shot_leads_on(moves[i].to))
			return true;
	return false;
}

/* Those that lead to the view after reset, which is in the maze's largest hall. */
static void find_shots_that_lead_on(void)
{
	struct pose home = pose_from_pov(&raybox_reset_registers.pov);

	survey.shots[shot_near(&home)].leads_on = 1;
	for (bool grew = true; grew;) {
		grew = false;
		for (int shot = 0; shot < SHOTS; shot++) {
			struct place place = place_of(shot);

			if (!shot_leads_on(shot) && is_clear(place, place) &&
			    has_move_that_leads_on(shot)) {
				survey.shots[shot].leads_on = 1;
				grew = true;
			}
		}
	}
}

void shots_survey(void)
{
	if (survey.done)
		return;
	for (int y = 0; y < HALVES; y++)
		for (int x = 0; x < HALVES; x++)
			survey.clear[y][x] = find_clear_headings((x + 1) / 2.0, (y + 1) / 2.0);
	for (int shot = 0; shot < SHOTS; shot++)
		judge(shot);
	find_shots_that_lead_on();
	survey.done = true;
}

bool shot_leads_on(int shot)
{
	return survey.shots[shot].leads_on;
}

int shot_subject(int shot)
{
	return survey.shots[shot].subject;
}
