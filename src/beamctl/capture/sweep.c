#include "beamctl/capture/sweep.h"

#include <errno.h>
#include <math.h>

enum {
	COLOUR_MASK = VGA_COLOURS - 1,
	MISSING_PULSES_MAX = 8, /* in a row; after more, the chip has stopped */
};

static void start_sweep(struct separator *separator, int64_t time, double pulse)
{
	struct sweep *sweep = &separator->sweep;

	sweep->before = sweep->after;
	sweep->before.line -= sweep->line_count;
	sweep->after = (struct vsync){0};
	sweep->is_first = !separator->started;
	sweep->origin = time;
	sweep->lines[0] = (struct line){.pulse = pulse};
	sweep->edge_times[0] = -INFINITY;
	sweep->colours[0] = separator->levels & COLOUR_MASK;
	sweep->line_count = sweep->edge_count = 1;
	separator->started = true;
}

/*
 * Places the latest vsync pulse among the lines, when the next would start at `time`. Designs
 * change vsync with hsync, or at a line's first pixel, or just before hsync, so the nearest start
 * counts.
 */
static void place_vsync(struct separator *separator, double time)
{
	struct sweep *sweep = &separator->sweep;
	const struct vga_axis *standard = &separator->syncs.mode->timing.vertical;
	double period = separator->syncs.line_ticks;
	double start = (double)(separator->vsync_start - sweep->origin);
	double end = (double)(separator->vsync_end - sweep->origin);
	struct vsync vsync = {.seen = true};

	if (separator->began_in_vsync)
		start = end - period * (standard->sync_end - standard->sync_start);
	else if (separator->vsync == VSYNC_ENDED)
		vsync.length = (int)fmin(round((end - start) / period), SWEEP_LINES_MAX);
	vsync.line = sweep->line_count - (int)fmin(round((time - start) / period), SWEEP_LINES_MAX);
	*(separator->began_in_vsync ? &sweep->before : &sweep->after) = vsync;
	separator->began_in_vsync = false;
	separator->vsync = VSYNC_IDLE;
}

static void add_missing_lines(struct separator *separator, double time)
{
	struct sweep *sweep = &separator->sweep;
	double last = sweep->lines[sweep->line_count - 1].start;
	double lines = (time - last) / separator->syncs.line_ticks;

	if (lines > MISSING_PULSES_MAX + 1 || fabs(lines - round(lines)) > 0.1 ||
	    (sweep->is_first && sweep->line_count == 1))
		return;
	for (int i = 1; i < round(lines) && sweep->line_count < SWEEP_LINES_MAX; i++)
		sweep->lines[sweep->line_count++] =
			(struct line){.start = last + (time - last) * i / round(lines)};
}

/* Only its end shows whether a pulse starts a line, or is a spike or the rest of a broken one. */
static void end_hsync(struct separator *separator, int64_t time)
{
	struct sweep *sweep = &separator->sweep;
	struct line *line = &sweep->lines[sweep->line_count - 1];
	double start = (double)(separator->hsync_start - sweep->origin);
	double pulse = (double)(time - separator->hsync_start),
	       usual = separator->syncs.pulse_ticks;

	if (line->pulse > 0 && start - line->start < usual) {
		line->pulse = start + pulse - line->start;
		line->has_stray_pulse = true;
		return;
	}
	if (pulse < usual / 4) {
		line->has_stray_pulse = true;
		return;
	}
	add_missing_lines(separator, start);
	if (separator->vsync == VSYNC_ENDED)
		place_vsync(separator, start);
	sweep->end = start;
	if (sweep->after.seen || sweep->line_count == SWEEP_LINES_MAX) {
		separator->take_sweep(separator->user, sweep);
		start_sweep(separator, separator->hsync_start, pulse);
	} else {
		sweep->lines[sweep->line_count++] = (struct line){.start = start, .pulse = pulse};
	}
}

/* If hsync rings, the pulse starts at its first edge. */
static void change_hsync(struct separator *separator, int64_t time, bool in_pulse)
{
	if (in_pulse && (double)(time - separator->hsync_end) > separator->syncs.pulse_ticks / 16)
		separator->hsync_start = time;
	if (in_pulse)
		return;
	separator->hsync_end = time;
	if (separator->hsync_start > separator->sweep.origin)
		end_hsync(separator, time);
}

static void change_vsync(struct separator *separator, int64_t time, bool in_pulse)
{
	if (in_pulse && separator->vsync == VSYNC_IDLE)
		separator->vsync_start = time;
	separator->vsync_end = time;
	separator->vsync = in_pulse ? VSYNC_IN_PULSE : VSYNC_ENDED;
	/* A spike, or a simulator's x before reset. */
	if (!in_pulse &&
	    (double)(time - separator->vsync_start) < separator->syncs.line_ticks / 4) {
		separator->vsync = VSYNC_IDLE;
		separator->began_in_vsync = false;
	}
}

int separator_take(struct separator *separator, int64_t time, unsigned levels,
		   struct problem *problem)
{
	struct sweep *sweep = &separator->sweep;
	bool in_vsync = (levels >> WIRE_VSYNC & 1) == separator->syncs.vsync_level;

	if (!separator->started) {
		separator->levels = levels;
		separator->hsync_start = separator->vsync_start = time;
		separator->hsync_end = time - (int64_t)separator->syncs.pulse_ticks;
		separator->began_in_vsync = in_vsync;
		separator->vsync = in_vsync ? VSYNC_IN_PULSE : VSYNC_IDLE;
		start_sweep(separator, time, 0);
	}

	unsigned changed = levels ^ separator->levels;
	separator->levels = levels;
	if (changed & COLOUR_MASK) {
		if (sweep->edge_count == SWEEP_EDGES_MAX)
			return problem_set(problem, -E2BIG,
					   "the colour changes more than %d times between vsync "
					   "pulses; is a clock among its pins?",
					   SWEEP_EDGES_MAX);
		sweep->edge_times[sweep->edge_count] = (double)(time - sweep->origin);
		sweep->colours[sweep->edge_count++] = levels & COLOUR_MASK;
	}
	if (changed >> WIRE_VSYNC & 1)
		change_vsync(separator, time, in_vsync);
	if (changed >> WIRE_HSYNC & 1)
		change_hsync(separator, time,
			     (levels >> WIRE_HSYNC & 1) == separator->syncs.hsync_level);
	return 0;
}

void separator_end(struct separator *separator, int64_t time)
{
	struct sweep *sweep = &separator->sweep;

	sweep->is_last = true;
	sweep->end = (double)(time - sweep->origin);
	if (separator->vsync != VSYNC_IDLE)
		place_vsync(separator, sweep->lines[sweep->line_count - 1].start +
					       separator->syncs.line_ticks);
	separator->take_sweep(separator->user, sweep);
}
