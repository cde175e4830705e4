#include "scene/beam.h"

#include <limits.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/util.h"

/* What faster and slower climb. 800 is a line a second, and 400,000 about a frame. */
static const uint32_t speeds[] = {1,    3,    10,    30,    100,    300,     800,
				  2400, 8000, 24000, 80000, 400000, 4000000, BEAM_SPEED_MAX};

/*
 * No one speed shows both a frame filling and a pixel being made. So an unattended beam slows down
 * as it nears the middle of the picture, where there is always a wall, and most likely the cat.
 */
static const struct {
	int within; /* clocks of the middle */
	uint32_t speed;
} guided_pace[] = {{16, 10},     {130, 100},    {1000, 800},
		   {3000, 2400}, {12000, 8000}, {INT_MAX, 40000}};

static uint32_t guided_speed(const struct probe *probe)
{
	const struct chip *chip = probe->chip;
	int lines = probe->beam.y - chip->first_pixel.y - VGA_HEIGHT / 2;
	int clocks = probe->beam.x - chip->first_pixel.x - VGA_WIDTH / 2;
	size_t at = 0;

	while (abs(lines * chip->timing->horizontal.total + clocks) > guided_pace[at].within)
		at++;
	return guided_pace[at].speed;
}

static uint32_t current_speed(const struct beam *beam)
{
	if (!beam->started)
		return beam->speed ? beam->speed : guided_pace[COUNT_OF(guided_pace) - 1].speed;

	uint32_t speed = beam->speed ? beam->speed : guided_speed(&beam->probe);
	uint32_t limit = beam->probe.chip->timing->clock_hz;
	return speed < limit ? speed : limit;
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
	beam->owed = 0;
	beam_restart(beam);
}

static void add_steps(struct beam *beam, uint64_t *steps, uint32_t amount)
{
	*steps += amount;
	beam->paused = true;
}

void beam_take(struct beam *beam, const struct beam_command *command)
{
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
		add_steps(beam, &beam->steps.clocks, command->amount);
		break;
	case BEAM_STEP_LINES:
		add_steps(beam, &beam->steps.lines, command->amount);
		break;
	case BEAM_STEP_FRAMES:
		add_steps(beam, &beam->steps.frames, command->amount);
		break;
	case BEAM_SPEED:
		beam->speed = command->amount ? command->amount : BEAM_SPEED_MAX;
		beam->paused = false;
		break;
	case BEAM_FASTER:
	case BEAM_SLOWER:
		beam->speed = next_speed(current_speed(beam), command->action == BEAM_FASTER);
		beam->paused = false;
		break;
	}
}

void beam_restart(struct beam *beam)
{
	beam->started = false;
	beam->steps.clocks = beam->steps.lines = beam->steps.frames = 0;
}

bool beam_is_moving(const struct beam *beam)
{
	return beam->on && !beam->paused;
}

static uint64_t take_steps(struct beam *beam)
{
	const struct vga_timing *timing = beam->probe.chip->timing;
	uint64_t clocks = beam->steps.clocks +
			  beam->steps.lines * (uint64_t)timing->horizontal.total +
			  beam->steps.frames * vga_frame_clocks(timing);

	beam->steps.clocks = beam->steps.lines = beam->steps.frames = 0;
	return clocks;
}

static uint64_t take_time(struct beam *beam, uint64_t ns)
{
	uint64_t speed = current_speed(beam);
	uint64_t billionths = beam->owed + ns % NS_PER_S * speed;

	beam->owed = billionths % NS_PER_S;
	return ns / NS_PER_S * speed + billionths / NS_PER_S;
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

	uint64_t clocks = take_steps(beam);
	/* Time that passed before it began to move is not the beam's. */
	if (beam->was_moving && beam_is_moving(beam))
		clocks += take_time(beam, elapsed_ns);
	beam->was_moving = beam_is_moving(beam);
	if (clocks > 0)
		probe_run(&beam->probe, subject, clocks);

	bool changed = beam->changed || clocks > 0;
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
