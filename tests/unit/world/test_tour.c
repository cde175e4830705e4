#include <math.h>

#include "base/random.h"
#include "chips/raybox/frame.h"
#include "game.h"
#include "world/tour.h"

#define DEGREES (M_PI / 180)

enum {
	RATE = 10, /* samples a second */
	HOUR = 3600 * RATE,
};

static struct pose hour[HOUR];
static struct tour tour;

static struct pose step(double seconds)
{
	struct raybox_pov pov = tour_step(&tour, seconds);

	return pose_from_pov(&pov);
}

static int walk_an_hour(void **state)
{
	tour_start(&tour, &raybox_stock_rom, 1, &raybox_reset_registers.pov);
	for (int i = 0; i < HOUR; i++)
		hour[i] = step(1.0 / RATE);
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
		assert_false(maze_is_wall(&raybox_stock_rom, pose.x + (corner & 1 ? 0.27 : -0.27),
					  pose.y + (corner & 2 ? 0.27 : -0.27)));
	/* Any nearer, and the wall would fill the picture's height. */
	assert_true(distance_to_wall(&raybox_stock_rom, pose.x, pose.y, pose.heading) > 0.8);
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
		/* The room at the top left has no door, so the tour has to jump out of it. */
		if (maze_is_wall(&raybox_stock_rom, last.x, last.y) || cell % 16 + row < 7)
			continue;
		tour_start(&tour, &raybox_stock_rom, (uint64_t)cell, &from);
		for (int i = 0; i < 25 * RATE; i++) {
			struct pose pose = step(1.0 / RATE);

			assert_false(maze_is_wall(&raybox_stock_rom, pose.x, pose.y));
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
		for (size_t at = 0; at < sizeof(word) && i > 0; at++)
			word[at] = (uint8_t)random_next(&random);

		struct raybox_pov from = raybox_pov_unpack(word);
		tour_start(&tour, &raybox_stock_rom, 0, &from);

		struct pose first = step(0);
		assert_false(maze_is_wall(&raybox_stock_rom, first.x, first.y));
		assert_clear_view(step(25));
	}
}

static struct pose after_a_minute(uint64_t seed, int frames)
{
	tour_start(&tour, &raybox_stock_rom, seed, &raybox_reset_registers.pov);
	for (int i = 0; i < frames; i++)
		tour_step(&tour, 60.0 / frames);
	return step(0);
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
	tour_start(&tour, &raybox_stock_rom, 5, &raybox_reset_registers.pov);
	for (int minute = 0; minute < 180; minute++) {
		assert_clear_view(step(minute % 2 ? 60 : INFINITY));
		assert_true(fabs(tour.knots[0].heading) <= M_PI + 1e-9);
		assert_true(tour.progress >= 0 && tour.progress < 1);
	}
}

static struct raybox_rom world;

static void set_cell(int x, int y, uint32_t wall)
{
	world.map[y] = (world.map[y] & ~(3U << 2 * (15 - x))) | wall << 2 * (15 - x);
}

static void dig(int left, int top, int width, int height)
{
	for (int y = top; y < top + height && y < 15; y++)
		for (int x = left; x < left + width && x < 15; x++)
			set_cell(x, y, 0);
}

/* From one cell to a tangle of rooms and corridors, with one type of wall or with three. */
static void make_world(uint64_t seed)
{
	uint32_t types = 1 + 2 * random_below(&seed, 2),
		 digs = 1 + (random_below(&seed, 40) >> random_below(&seed, 6));

	for (int cell = 0; cell < 256; cell++)
		set_cell(cell % 16, cell / 16, 1 + random_below(&seed, types));
	while (digs-- > 0) {
		int size[2] = {1 + (int)(random_below(&seed, 14) >> random_below(&seed, 3)),
			       1 + (int)(random_below(&seed, 8) >> random_below(&seed, 4))};
		uint32_t turned = random_below(&seed, 2);

		dig(1 + (int)random_below(&seed, 14), 1 + (int)random_below(&seed, 14),
		    size[turned], size[!turned]);
	}
}

static void it_keeps_moving_clear_of_the_walls_of_any_maze_and_sees_most_of_it(void **state)
{
	for (uint64_t seed = 0; seed < 150; seed++) {
		struct maze_part seen = {0};
		struct pose last, ago;

		make_world(seed);
		tour_start(&tour, &world, seed, &raybox_reset_registers.pov);
		ago = last = step(0);

		struct maze_part part = maze_part(&world, (int)last.x, (int)last.y);
		double moved = 0;
		assert_true(2 * part.size >= maze_largest_part(&world).size);
		for (int i = 1; i <= 900 * 4; i++) {
			struct pose pose = step(0.25);

			for (int way = 0; way < 8 && i > 12; way++)
				if (distance_to_wall(&world, pose.x, pose.y, way * M_PI / 4) < 0.27)
					fail_msg("maze %d: too near a wall at %.2f, %.2f",
						 (int)seed, pose.x, pose.y);
			assert_true(distance_between(last, pose) < 0.33 &&
				    fabs(turn_between(last, pose)) < 11 * DEGREES);
			seen.size += !maze_part_has(&seen, (int)pose.x, (int)pose.y);
			seen.rows[(int)pose.y] |= (uint16_t)(1U << (int)pose.x);
			moved = fmax(moved,
				     distance_between(ago, pose) + fabs(turn_between(ago, pose)));
			if (i % 32 == 0 && moved < 0.3)
				fail_msg("maze %d: it stands still", (int)seed);
			if (i % 32 == 0) {
				ago = pose;
				moved = 0;
			}
			last = pose;
		}
		if (2 * seen.size < part.size)
			fail_msg("maze %d: saw %d cells of %d in 15 minutes", (int)seed, seen.size,
				 part.size);
	}
}

static void the_stock_maze_has_room(void **state)
{
	tour_start(&tour, &raybox_stock_rom, 1, &raybox_reset_registers.pov);
	survey_continue(&tour.route.survey, SURVEY_STEPS);
	assert_false(tour.route.survey.is_cramped);
}

/* Else the frame in which a leg starts would have to finish the survey or the search. */
static void each_leg_is_planned_before_it_is_due(void **state)
{
	memset(&tour, 0, sizeof(tour));
	tour_start(&tour, &raybox_stock_rom, 9, &raybox_reset_registers.pov);
	assert_int_equal(tour.route.survey.steps_done, 0);
	for (int frame = 0; frame < 600 * 60; frame++) {
		int leg_length = tour.route.leg_length, rated = tour.route.search.rated;

		tour_step(&tour, 1.0 / 60);
		if (tour.route.leg_length > leg_length)
			assert_int_equal(rated, SHOTS);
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
		cmocka_unit_test(
			it_keeps_moving_clear_of_the_walls_of_any_maze_and_sees_most_of_it),
		cmocka_unit_test(the_stock_maze_has_room),
		cmocka_unit_test(each_leg_is_planned_before_it_is_due),
		cmocka_unit_test(nothing_in_it_grows_with_time),
	};

	return cmocka_run_group_tests(tests, walk_an_hour, NULL);
}
