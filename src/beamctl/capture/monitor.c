#include "beamctl/capture/monitor.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	SHIFT_MAX = 200,       /* of the picture from its usual place, in clocks or lines */
	FRAME_LINES_MAX = 580, /* any mode with more is a larger one */
};

struct porches porches_of(const struct vga_axis *axis)
{
	return (struct porches){axis->sync_start - axis->visible, axis->sync_end - axis->sync_start,
				axis->total - axis->sync_end, axis->total};
}

/* `before[i]` counts what is lit before place i, of `count`. */
static int lit_within(const int *before, int count, int from, int size)
{
	return before[int_clamp(from + size, 0, count)] - before[int_clamp(from, 0, count)];
}

/*
 * Designs put their picture a clock or two, or a line, from where the standard has it, and a
 * monitor adjusts. This moves it as little as takes in all that is lit, bar a few strays. If no
 * place does, the design doesn't blank, and it stays.
 */
static int place_picture(const int *before, int count, int size, int usual)
{
	int best = usual, most = lit_within(before, count, usual, size);

	for (int i = 2; i < 2 * SHIFT_MAX && most < before[count]; i++) {
		int from = usual + (i % 2 ? -i / 2 : i / 2);
		int lit = lit_within(before, count, from, size);

		if (lit > most + (before[count] - lit > 0 ? before[count] / 50 : 0) &&
		    lit >= before[count] - before[count] / 50) {
			most = lit;
			best = from;
		}
	}
	return best;
}

/* Returns the line of the sweep that is the picture's first. */
static int find_top(struct monitor *monitor, const struct sweep *sweep)
{
	const struct vga_axis *standard = &monitor->separator.syncs.mode->timing.vertical;
	int before[SWEEP_LINES_MAX + 1] = {0};
	int usual = sweep->before.seen && !(sweep->is_first && sweep->after.seen)
			    ? sweep->before.line + monitor->top
			    : sweep->after.line - standard->sync_start;

	for (int i = 0; i < sweep->line_count; i++)
		before[i + 1] =
			before[i] + (sweep->lines[i + 1].first_edge > sweep->lines[i].first_edge);

	int top = place_picture(before, sweep->line_count, VGA_HEIGHT, usual);
	monitor->fills_height |= lit_within(before, sweep->line_count, top, 1) &&
				 lit_within(before, sweep->line_count, top + VGA_HEIGHT - 1, 1);
	return top;
}

static void find_left(struct monitor *monitor, const struct sweep *sweep, struct span rows)
{
	int clocks = monitor->clock.line_clocks, before[LINE_CLOCKS_MAX + 2] = {0};
	struct span lit = {clocks, 0};

	for (int i = int_max(rows.from, sweep->is_first); i < rows.to; i++) {
		struct span changes = pixel_clock_changes(&monitor->clock, sweep, i);

		if (changes.from >= changes.to || sweep->lines[i].clocks != clocks)
			continue;
		before[changes.from + 1]++;
		before[changes.to]++;
		lit = (struct span){int_min(lit.from, changes.from), int_max(lit.to, changes.to)};
	}
	for (int x = 0; x < clocks; x++)
		before[x + 1] += before[x];
	monitor->left = int_clamp(place_picture(before, clocks, VGA_WIDTH, monitor->left), 0,
				  clocks - VGA_WIDTH);
	monitor->fills_width |= lit.to - lit.from >= VGA_WIDTH;
}

/* The lines of the sweep in which all of the picture's width was captured. */
static struct span captured_lines(const struct monitor *monitor, const struct sweep *sweep)
{
	const struct line *first = sweep->lines, *last = &sweep->lines[sweep->line_count - 1];

	return (struct span){
		sweep->is_first && first->start + (monitor->left + 0.5) * first->pixel < 0,
		sweep->line_count - (sweep->is_last &&
				     last->start + (monitor->left + VGA_WIDTH - 0.5) * last->pixel >
					     sweep->end),
	};
}

/* Where a sweep's picture is, and which frame that is. */
struct place {
	int top;
	long frame;
	bool is_whole;
};

PRINTF_LIKE(4)
static void depart(struct monitor *monitor, struct place place, int line, const char *format, ...)
{
	const struct sweep *sweep = &monitor->separator.sweep;
	struct departure *departure = &monitor->departure;
	int total = monitor->vertical.total > 0
			    ? monitor->vertical.total
			    : monitor->separator.syncs.mode->timing.vertical.total;
	bool is_above = line < place.top;
	va_list arguments;

	if (*departure->what)
		return;
	departure->frame = place.frame - (is_above && place.frame > 0);
	departure->line = int_max(line - place.top + (is_above ? total : 0), 0);
	departure->time = sweep->origin +
			  (int64_t)sweep->lines[int_clamp(line, 0, sweep->line_count - 1)].start;
	va_start(arguments, format);
	vsnprintf(departure->what, sizeof(departure->what), format, arguments);
	va_end(arguments);
}

/* A pulse counts to the line whose picture it follows, as in a mode's own numbers. */
static void check_line(struct monitor *monitor, const struct sweep *sweep, struct place place,
		       int i)
{
	struct porches standard = porches_of(&monitor->separator.syncs.mode->timing.horizontal);
	const struct line *line = &sweep->lines[i];
	struct span changes = pixel_clock_changes(&monitor->clock, sweep, i);
	double pulse = line->pulse / line->pixel;

	if (pulse == 0)
		depart(monitor, place, i - 1, "its hsync pulse is missing");
	if (line->has_stray_pulse)
		depart(monitor, place, i, "hsync has a stray pulse");
	if (fabs(pulse - standard.sync) > monitor->clock.tolerance)
		depart(monitor, place, i - 1, "its hsync pulse lasts %.0f clocks, not %d", pulse,
		       standard.sync);
	if (line->clocks != standard.total)
		depart(monitor, place, i, "it lasts %.0f clocks, not %d", line->clocks,
		       standard.total);
	if (!place.is_whole || changes.from >= changes.to)
		return;

	int blur = monitor->clock.blur;
	if (i < place.top || i >= place.top + VGA_HEIGHT || changes.from < monitor->left - blur ||
	    changes.to > monitor->left + VGA_WIDTH + blur)
		depart(monitor, place, i, "it has colour in the blanking");
}

static void check_sweep(struct monitor *monitor, const struct sweep *sweep, struct place place)
{
	struct porches standard = porches_of(&monitor->separator.syncs.mode->timing.vertical);
	const struct vsync *before = &sweep->before, *after = &sweep->after;

	for (int i = sweep->is_first; i < sweep->line_count; i++) {
		if (before->length > 0 && i == before->line + standard.total + standard.sync + 8)
			depart(monitor, place, before->line + standard.total,
			       "the vsync pulse is missing");
		check_line(monitor, sweep, place, i);
	}
	const struct line *last = &sweep->lines[sweep->line_count - 1];
	if (sweep->is_last && sweep->end - last->start > 2 * last->pixel * last->clocks)
		depart(monitor, place, sweep->line_count - 1, "hsync stops");
	if (before->length > 0 && after->seen && after->line - before->line != standard.total)
		depart(monitor, place, after->line, "vsync comes after %d lines, not %d",
		       after->line - before->line, standard.total);
	if (after->length > 0 && after->length != standard.sync)
		depart(monitor, place, after->line, "the vsync pulse lasts %d lines, not %d",
		       after->length, standard.sync);
}

static void measure_once(int *measure, bool is_known, int value)
{
	if (*measure == NOT_MEASURED && is_known)
		*measure = value;
}

static void measure(struct monitor *monitor, const struct sweep *sweep, int top)
{
	const struct vsync *before = &sweep->before, *after = &sweep->after;
	struct porches *vertical = &monitor->vertical;
	int clocks = monitor->clock.line_clocks;
	const struct line *first = &sweep->lines[top + 1], *last = first + VGA_HEIGHT - 2;
	double line_ticks = (last->start - first->start) / (VGA_HEIGHT - 2), pulse = 0;

	for (const struct line *line = first; line <= last; line++)
		pulse += line->pulse / line->pixel / (VGA_HEIGHT - 1);
	monitor->frame.line_ticks = line_ticks;
	monitor->line_ticks += (line_ticks - monitor->line_ticks) / (double)monitor->frames;

	int sync =
		monitor->frames == 1 ? (int)fmin(round(pulse), clocks) : monitor->horizontal.sync;
	monitor->horizontal = (struct porches){clocks - monitor->left - VGA_WIDTH, sync,
					       monitor->left - sync, clocks};
	measure_once(&vertical->front, after->seen, after->line - top - VGA_HEIGHT);
	measure_once(&vertical->sync, before->length > 0, before->length);
	measure_once(&vertical->sync, after->length > 0, after->length);
	measure_once(&vertical->back, before->length > 0, top - before->line - before->length);
	if (before->length > 0)
		monitor->top = top - before->line;
}

/* A reset or a lost pulse spoils one frame, so the length that is nearest the standard counts. */
static void measure_frame_lines(struct monitor *monitor, const struct sweep *sweep)
{
	int standard = monitor->separator.syncs.mode->timing.vertical.total;
	int lines = sweep->after.line - sweep->before.line, *total = &monitor->vertical.total;

	if (sweep->before.length > 0 && sweep->after.seen &&
	    (*total == NOT_MEASURED || abs(lines - standard) < abs(*total - standard)))
		*total = lines;
}

static void read_frame(struct monitor *monitor, const struct sweep *sweep, int top)
{
	struct frame *frame = &monitor->frame;
	const struct line *first = &sweep->lines[top];
	long changes = monitor->tally.changes;
	uint8_t colours[LINE_CLOCKS_MAX];

	frame->start = sweep->origin + (int64_t)(first->start + monitor->left * first->pixel);
	frame->follows_vsync = !sweep->is_first;
	for (int y = 0; y < VGA_HEIGHT; y++) {
		pixel_clock_read(&monitor->clock, sweep, top + y, colours, &monitor->tally);
		memcpy(frame->canvas.colour[y], colours + monitor->left, VGA_WIDTH);
	}
	if (monitor->tally.changes - changes > monitor->most_changes)
		monitor->most_changes = monitor->tally.changes - changes;
	monitor->take_frame(monitor->user, frame);
}

static void take_sweep(void *user, struct sweep *sweep)
{
	struct monitor *monitor = user;
	const struct syncs *syncs = &monitor->separator.syncs;
	bool reads = monitor->frames < monitor->frames_to_read;
	int clocks = monitor->clock.line_clocks;

	monitor->lines += sweep->line_count;
	if (sweep->line_count < TIMED_LINES_MIN || !(sweep->before.seen || sweep->after.seen))
		return;
	measure_frame_lines(monitor, sweep);
	pixel_clock_time_lines(&monitor->clock, syncs, sweep);
	if (sweep->line_count >= VGA_HEIGHT && (reads || !monitor->clock.is_calibrated))
		pixel_clock_calibrate(&monitor->clock, syncs, sweep);
	/* Earlier lines were measured in the wrong clocks. */
	if (monitor->clock.line_clocks != clocks)
		*monitor->departure.what = '\0';

	int top = find_top(monitor, sweep);
	if (top >= 0 && top + VGA_HEIGHT <= sweep->line_count)
		find_left(monitor, sweep, (struct span){top, top + VGA_HEIGHT});

	struct span captured = captured_lines(monitor, sweep);
	struct span part = {int_max(captured.from - top, 0),
			    int_min(captured.to - top, VGA_HEIGHT)};
	bool is_whole = part.to - part.from == VGA_HEIGHT;

	if (part.to - part.from > monitor->best_part.to - monitor->best_part.from)
		monitor->best_part = part;
	monitor->frames += is_whole;
	if (is_whole)
		measure(monitor, sweep, top);
	check_sweep(monitor, sweep,
		    (struct place){top, monitor->frames + (!is_whole && monitor->frames > 0),
				   is_whole});
	if (is_whole && reads)
		read_frame(monitor, sweep, top);
}

void monitor_init(struct monitor *monitor, const struct syncs *syncs, int early)
{
	const struct vga_timing *standard = &syncs->mode->timing;

	monitor->separator.syncs = *syncs;
	monitor->separator.take_sweep = take_sweep;
	monitor->separator.user = monitor;
	pixel_clock_init(&monitor->clock, syncs);
	monitor->left = standard->horizontal.total - standard->horizontal.sync_start - early;
	monitor->top = standard->vertical.total - standard->vertical.sync_start;
	monitor->vertical =
		(struct porches){NOT_MEASURED, NOT_MEASURED, NOT_MEASURED, NOT_MEASURED};
}

int monitor_take(struct monitor *monitor, int64_t time, unsigned levels, struct problem *problem)
{
	monitor->ever[0] |= ~levels;
	monitor->ever[1] |= levels;
	return separator_take(&monitor->separator, time, levels, problem);
}

int monitor_end(struct monitor *monitor, int64_t time, struct problem *problem)
{
	const struct span *part = &monitor->best_part;

	separator_end(&monitor->separator, time);

	int lines = monitor->vertical.total;
	bool lost_a_pulse = lines == 2 * monitor->separator.syncs.mode->timing.vertical.total;

	if (lines != NOT_MEASURED && (lines < VGA_HEIGHT || lines > FRAME_LINES_MAX) &&
	    !lost_a_pulse)
		return problem_set(problem, -EINVAL, "it is not 640x480: a frame has %d lines",
				   lines);
	if (monitor->frames > 0)
		return 0;
	if (part->to <= part->from)
		return problem_set(problem, -ENODATA,
				   "no whole frame: none of its %ld lines is in a picture",
				   monitor->lines);
	return problem_set(
		problem, -ENODATA,
		"no whole frame: it holds %ld lines, and of one picture only lines %d to "
		"%d; two frames' time always holds a whole one",
		monitor->lines, part->from, part->to - 1);
}
