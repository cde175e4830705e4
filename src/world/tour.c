/*
 * The route gives one pose a beat. They are the knots of a uniform cubic B-spline, so position,
 * heading and zoom change with no jump in speed or acceleration, and corners are rounded off. A
 * knot that is repeated brings the camera gently to rest.
 */
#include "world/tour.h"

#include <math.h>
#include <string.h>

#define BEAT_SECONDS 1.15
#define STEP_SECONDS_MAX 60.0

static void add_knot(struct tour *tour)
{
	struct pose *knots = tour->knots, next = route_next(&tour->route);
	/* Whole turns come off, or the headings would grow for months. */
	double turns = knots[1].heading - remainder(knots[1].heading, 2 * M_PI);

	memmove(knots, knots + 1, (TOUR_KNOTS - 1) * sizeof(*knots));
	for (int i = 0; i < TOUR_KNOTS - 1; i++)
		knots[i].heading -= turns;

	double last = knots[TOUR_KNOTS - 2].heading;
	next.heading = last + remainder(next.heading - last, 2 * M_PI);
	knots[TOUR_KNOTS - 1] = next;
}

void tour_start(struct tour *tour, const struct raybox_rom *rom, uint64_t seed,
		const struct raybox_pov *from)
{
	struct pose start = pose_from_pov(from);

	/* The map repeats, so this is the same picture. */
	start.x = fmod(start.x, RAYBOX_MAP_SIZE);
	start.y = fmod(start.y, RAYBOX_MAP_SIZE);
	route_start(&tour->route, rom, seed, &start);
	for (int i = 0; i < TOUR_KNOTS; i++)
		tour->knots[i] = start;
	tour->progress = 0;
	add_knot(tour);
}

static struct pose blend(const struct pose knots[TOUR_KNOTS], double t)
{
	double s = 1 - t;
	double weights[TOUR_KNOTS] = {s * s * s / 6, 2.0 / 3 - t * t * (1 - t / 2),
				      2.0 / 3 - s * s * (1 - s / 2), t * t * t / 6};
	struct pose pose = {0};

	for (int i = 0; i < TOUR_KNOTS; i++) {
		pose.x += weights[i] * knots[i].x;
		pose.y += weights[i] * knots[i].y;
		pose.heading += weights[i] * knots[i].heading;
		pose.zoom += weights[i] * knots[i].zoom;
	}
	return pose;
}

struct raybox_pov tour_step(struct tour *tour, double seconds)
{
	double beats = fmin(fmax(seconds, 0), STEP_SECONDS_MAX) / BEAT_SECONDS;

	route_plan_ahead(&tour->route, beats);
	tour->progress += beats;
	while (tour->progress >= 1) {
		add_knot(tour);
		tour->progress -= 1;
	}

	struct pose pose = blend(tour->knots, tour->progress);
	return pose_to_pov(&pose);
}
