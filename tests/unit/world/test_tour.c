#include <math.h>

#include "base/random.h"
#include "chips/raybox/frame.h"
#include "unit.h"
#include "world/maze.h"
#include "world/tour.h"

#define DEGREES (M_PI / 180)

enum {
	RATE = 10, /* samples a second */
	HOUR = 3600 * RATE,
};

static struct pose hour[HOUR];

static struct pose step(struct tour *tour, double seconds)
{
	struct raybox_pov pov = tour_step(tour, seconds);

	return pose_from_pov(&pov);
}

static int walk_an_hour(void **state)
{
	struct tour tour;

	tour_start(&tour, 1, &raybox_reset_registers.pov);
	for (int i = 0; i < HOUR; i++)
		hour[i] = step(&tour, 1.0 / RATE);
	return 0;
}

static double turn_between(struct pose a, struct pose b)
{
	return remainder(b.heading - a.heading, 2 * M_PI);
}

static double distance_between(struct pose a, struct pose b)
{
	return hypot(b.x - a.x, b.y - a.y);
}

static void assert_clear_view(struct pose pose)
{
	for (int corner = 0; corner < 4; corner++)
		assert_false(maze_is_wall(pose.x + (corner & 1 ? 0.27 : -0.27),
					  pose.y + (corner & 2 ? 0.27 : -0.27)));
	/* Any nearer, and the wall would fill the picture's height. */
	assert_true(maze_cast(pose.x, pose.y, pose.heading).distance > 0.8);
}

static void it_is_never_inside_or_nose_on_to_a_wall(void **state)
{
	for (int i = 0; i < HOUR; i++)
		assert_clear_view(hour[i]);
}

static void it_moves_and_turns_smoothly(void **state)
{
	for (int i = 2; i < HOUR; i++) {
		struct pose a = hour[i - 2], b = hour[i - 1], c = hour[i];
		double swerve = hypot(a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y);

		assert_true(distance_between(b, c) * RATE < 1.3);
		assert_true(swerve * RATE * RATE < 2.5);
		assert_true(fabs(turn_between(b, c)) * RATE < 42 * DEGREES);
		assert_true(fabs(turn_between(b, c) - turn_between(a, b)) * RATE * RATE <
			    100 * DEGREES);
		assert_true(fabs(c.zoom - b.zoom) * RATE < 0.12);
	}
}

static void it_keeps_going_and_never_backwards(void **state)
{
	for (int i = 1; i < HOUR; i++)
		assert_true((hour[i].x - hour[i - 1].x) * sin(hour[i].heading) +
				    (hour[i].y - hour[i - 1].y) * cos(hour[i].heading) >
			    -0.003);
	for (int start = 1; start + 4 * RATE < HOUR; start += RATE) {
		double cells = 0, radians = 0;

		for (int i = start; i < start + 4 * RATE; i++) {
			cells += distance_between(hour[i - 1], hour[i]);
			radians += fabs(turn_between(hour[i - 1], hour[i]));
		}
		assert_true(cells > 0.5 || radians > 20 * DEGREES);
	}
}

/* The chip itself says what is in the middle of the picture. */
static void it_shows_each_wall_type_from_near_every_two_minutes(void **state)
{
	static struct raybox_frame frame;
	int last_seen[4] = {0};

	for (int i = 0; i < HOUR; i += RATE) {
		struct raybox_registers registers = {.pov = pose_to_pov(&hour[i])};

		raybox_frame_steady(&frame, RAYBOX_DESIGN, &raybox_stock_rom, &registers, false);
		if (frame.columns[VGA_HEIGHT / 2].dist < 3 * 1024)
			last_seen[frame.columns[VGA_HEIGHT / 2].wall_side / 2] = i;
		for (int wall = 1; wall <= 3; wall++)
			assert_in_range(i - last_seen[wall], 0, 120 * RATE);
	}
}

static bool look_alike(struct pose a, struct pose b)
{
	return fabs(a.x - b.x) < 0.5 && fabs(a.y - b.y) < 0.5 &&
	       fabs(turn_between(a, b)) < 15 * DEGREES;
}

static void no_twenty_seconds_recur_within_five_minutes(void **state)
{
	for (int lag = 5 * RATE; lag <= 300 * RATE; lag += RATE / 2) {
		int seconds_alike = 0;

		for (int i = lag; i < HOUR; i += RATE) {
			seconds_alike = look_alike(hour[i - lag], hour[i]) ? seconds_alike + 1 : 0;
			assert_in_range(seconds_alike, 0, 19);
		}
	}
}

static void it_sets_off_gently_from_every_open_cell(void **state)
{
	uint64_t random = 7;

	for (int cell = 0; cell < 256; cell++) {
		int row = cell / 16;
		struct pose last = {cell % 16 + 0.28 + random_below(&random, 45) / 100.0,
				    row + 0.28 + random_below(&random, 45) / 100.0,
				    random_below(&random, 360) * DEGREES,
				    0.25 + random_below(&random, 170) / 100.0};
		struct raybox_pov from = pose_to_pov(&last);
		struct tour tour;

		/* The room at the top left has no door, so the tour has to jump out of it. */
		if (maze_is_wall(last.x, last.y) || cell % 16 + row < 7)
			continue;
		tour_start(&tour, (uint64_t)cell, &from);
		for (int i = 0; i < 25 * RATE; i++) {
			struct pose pose = step(&tour, 1.0 / RATE);

			assert_false(maze_is_wall(pose.x, pose.y));
			assert_true(distance_between(last, pose) < (i == 0 ? 0.005 : 0.13));
			assert_true(fabs(turn_between(last, pose)) < (i == 0 ? 1 : 5) * DEGREES);
			assert_true(fabs(pose.zoom - last.zoom) < 0.1);
			last = pose;
		}
		assert_clear_view(last);
		assert_true(last.zoom > 0.99 && last.zoom < 1.15);
	}
}

static void it_starts_from_any_registers(void **state)
{
	uint64_t random = 3;

	for (int i = 0; i < 100; i++) {
		uint8_t word[RAYBOX_POV_BYTES] = {0};
		struct tour tour;

		for (size_t at = 0; at < sizeof(word) && i > 0; at++)
			word[at] = (uint8_t)random_next(&random);

		struct raybox_pov from = raybox_pov_unpack(word);
		tour_start(&tour, 0, &from);

		struct pose first = step(&tour, 0);
		assert_false(maze_is_wall(first.x, first.y));
		assert_clear_view(step(&tour, 25));
	}
}

static struct pose after_a_minute(uint64_t seed, int frames)
{
	struct tour tour;

	tour_start(&tour, seed, &raybox_reset_registers.pov);
	for (int i = 0; i < frames; i++)
		tour_step(&tour, 60.0 / frames);
	return step(&tour, 0);
}

static void the_seed_decides_the_way_and_the_frame_rate_does_not(void **state)
{
	assert_true(distance_between(after_a_minute(1, 3600), after_a_minute(1, 7)) < 0.005);
	assert_false(look_alike(after_a_minute(1, 1), after_a_minute(2, 1)));
	assert_false(look_alike(after_a_minute(2, 1), after_a_minute(3, 1)));
}

/* It has no clock or counter. The heading is all that could grow. */
static void nothing_in_it_grows_with_time(void **state)
{
	struct tour tour;

	tour_start(&tour, 5, &raybox_reset_registers.pov);
	for (int minute = 0; minute < 180; minute++) {
		assert_clear_view(step(&tour, minute % 2 ? 60 : INFINITY));
		assert_true(fabs(tour.knots[0].heading) <= M_PI + 1e-9);
		assert_true(tour.progress >= 0 && tour.progress < 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_is_never_inside_or_nose_on_to_a_wall),
		cmocka_unit_test(it_moves_and_turns_smoothly),
		cmocka_unit_test(it_keeps_going_and_never_backwards),
		cmocka_unit_test(it_shows_each_wall_type_from_near_every_two_minutes),
		cmocka_unit_test(no_twenty_seconds_recur_within_five_minutes),
		cmocka_unit_test(it_sets_off_gently_from_every_open_cell),
		cmocka_unit_test(it_starts_from_any_registers),
		cmocka_unit_test(the_seed_decides_the_way_and_the_frame_rate_does_not),
		cmocka_unit_test(nothing_in_it_grows_with_time),
	};

	return cmocka_run_group_tests(tests, walk_an_hour, NULL);
}
