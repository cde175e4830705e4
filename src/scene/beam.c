#include "scene/beam.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/util.h"

/* The pace is looked up this often, so that it is the same at any rate of pictures. */
#define PACE_NS (20 * NS_PER_MS)
/* Steps stop here, long before the count could overflow. */
#define CLOCKS_MAX (INT64_MAX / 4)

/* What faster and slower climb. 800 is a line a second, and 400,000 about a frame. */
static const uint32_t speeds[] = {1,    3,    10,    30,    100,    300,     800,
				  2400, 8000, 24000, 80000, 400000, 4000000, BEAM_SPEED_MAX};

/*
 * No one speed shows both a frame filling and a pixel being made. So an unattended beam slows down
 * as it nears the middle of the picture, where there is always a wall, and most likely the cat.
 * The top speed is a little over two lines a picture of a GIF, so that the spot sweeps to the
 * right.
 */
static const struct {
	int within; /* clocks of the middle */
	uint32_t speed;
} guided_pace[] = {{16, 10},     {130, 100},    {1000, 800},
		   {3000, 2400}, {12000, 8000}, {INT_MAX, 42000}};

static int clocks_to(const struct chip *chip, struct point place)
{
	return place.y * chip->timing->horizontal.total + place.x;
}

static uint32_t guided_speed(const struct chip *chip, int64_t clocks)
{
	int middle = clocks_to(chip, chip->first_pixel) +
		     clocks_to(chip, (struct point){VGA_WIDTH / 2, VGA_HEIGHT / 2});
	int distance = abs(clocks_into_frame(chip, clocks) - middle);
	size_t at = 0;

	while (distance > guided_pace[at].within)
		at++;
	return guided_pace[at].speed;
}

static uint32_t speed_at(const struct beam *beam, int64_t clocks)
{
	uint32_t speed = beam->speed ? beam->speed : guided_speed(beam->chip, clocks);

	return (uint32_t)u64_min(speed, beam->chip->timing->clock_hz);
}

static uint32_t current_speed(const struct beam *beam)
{
	return speed_at(beam, beam->time.clocks);
}

static uint32_t next_speed(uint32_t speed, bool faster)
{
	size_t at = 0;

	while (at < COUNT_OF(speeds) - 1 && (faster ? speeds[at] <= speed : speeds[at + 1] < speed))
		at++;
	return speeds[at];
}

void beam_switch_off(struct beam *beam)
{
	beam->on = beam->paused = beam->was_moving = false;
	beam->speed = 0;
	beam_restart(beam, beam->chip);
}

int beam_check(const struct chip *chip, const struct beam_command *command, struct problem *problem)
{
	int clocks = chip->timing->horizontal.total, lines = chip->timing->vertical.total;

	if (command->action == BEAM_GOTO &&
	    (command->place.x >= clocks || command->place.y >= lines))
		return problem_set(problem, -EINVAL, "CLOCK,LINE must be within 0..%d,0..%d for %s",
				   clocks - 1, lines - 1, chip->title);
	return 0;
}

static void step(struct beam *beam, int64_t clocks)
{
	if (llabs(beam->time.clocks + clocks) < CLOCKS_MAX)
		beam->time.clocks += clocks;
	beam->paused = true;
	beam->was_moving = false;
}

void beam_take(struct beam *beam, const struct beam_command *command)
{
	const struct chip *chip = beam->chip;
	int64_t amount = command->amount;
	bool was_on = beam->on;

	beam->on = beam->changed = true;
	switch (command->action) {
	case BEAM_ON:
		break;
	case BEAM_OFF:
	case BEAM_TOGGLE:
		if (was_on || command->action == BEAM_OFF)
			beam_switch_off(beam);
		break;
	case BEAM_PAUSE:
	case BEAM_RUN:
		beam->paused = command->action == BEAM_PAUSE;
		break;
	case BEAM_TOGGLE_PAUSE:
		beam->paused = !beam->paused;
		break;
	case BEAM_STEP_CLOCKS:
		step(beam, amount);
		break;
	case BEAM_STEP_LINES:
		step(beam, amount * chip->timing->horizontal.total);
		break;
	case BEAM_STEP_FRAMES:
		step(beam, amount * vga_frame_clocks(chip->timing));
		break;
	case BEAM_GOTO:
		step(beam,
		     clocks_to(chip, command->place) - clocks_into_frame(chip, beam->time.clocks));
		break;
	case BEAM_SPEED:
		beam->speed = amount ? (uint32_t)amount : BEAM_SPEED_MAX;
		beam->paused = false;
		break;
	case BEAM_FASTER:
	case BEAM_SLOWER:
		beam->speed = next_speed(current_speed(beam), command->action == BEAM_FASTER);
		beam->paused = false;
		break;
	}
}

void beam_restart(struct beam *beam, const struct chip *chip)
{
	beam->chip = chip;
	beam->started = false;
	beam->time = (struct beam_time){0};
}

bool beam_is_moving(const struct beam *beam)
{
	return beam->on && !beam->paused;
}

static void pass_time(const struct beam *beam, struct beam_time *time, uint64_t ns)
{
	for (uint64_t part; ns > 0; ns -= part) {
		part = u64_min(ns, PACE_NS);
		time->owed += part * speed_at(beam, time->clocks);
		time->clocks += (int64_t)(time->owed / NS_PER_S);
		time->owed %= NS_PER_S;
	}
}

uint64_t beam_advances_in_frame(const struct beam *beam, uint64_t elapsed_ns, uint64_t most)
{
	struct beam_time time = beam->time;
	int64_t end = time.clocks + vga_frame_clocks(beam->chip->timing);
	uint64_t count = 0;

	for (; time.clocks < end && count < most; count++)
		pass_time(beam, &time, elapsed_ns);
	return count;
}

bool beam_advance(struct beam *beam, const struct beam_subject *subject, uint64_t elapsed_ns)
{
	if (!beam->on)
		return false;
	if (!beam->started) {
		probe_start(&beam->probe, subject);
		beam->started = beam->changed = true;
		beam->was_moving = beam->view.is_drawn = false;
	}

	/* Time that passed before it began to move is not the beam's. */
	if (beam->was_moving && beam_is_moving(beam))
		pass_time(beam, &beam->time, elapsed_ns);
	beam->was_moving = beam_is_moving(beam);

	int64_t clocks = beam->time.clocks - beam->probe.clocks;
	if (clocks != 0)
		probe_run(&beam->probe, subject, clocks);

	bool changed = beam->changed || clocks != 0;
	beam->changed = false;
	return changed;
}

void beam_draw(struct beam *beam, struct drawing *drawing, struct font *font, bool afresh)
{
	if (afresh || !beam->view.is_drawn)
		beam->view = (struct beam_view){drawing, .font = font};
	beam_view_draw(&beam->view, &beam->probe, beam->paused ? 0 : current_speed(beam));
}

static json_t *report_position(const struct probe *probe)
{
	json_t *pins = json_object();

	for (int i = 0; i < probe->chip->output_count; i++) {
		const struct pin *pin = &probe->chip->pins[i];

		json_object_set_new(pins, pin->name,
				    json_integer(!!(probe_pins(probe, 0) & pin->mask)));
	}
	return json_pack("{si si sI ss ss so}", "x", probe->beam.x, "y", probe->beam.y, "clocks",
			 (json_int_t)probe->clocks, "horizontal",
			 zone_name(probe_zone_across(probe, probe->beam.x)), "vertical",
			 zone_name(probe_zone_down(probe, probe->beam.y)), "pins", pins);
}

json_t *beam_report(const struct beam *beam)
{
	json_t *report = json_pack("{sb sb sI}", "on", beam->on, "paused", beam->paused, "speed",
				   (json_int_t)current_speed(beam));

	if (beam->started)
		json_object_update_new(report, report_position(&beam->probe));
	if (beam->started && beam->probe.panel)
		json_object_update_new(report, beam->probe.panel->report(&beam->probe));
	return report;
}
