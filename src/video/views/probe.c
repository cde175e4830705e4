/*
 * A chip can't run backwards, so the probe keeps a snapshot from each time that something outside
 * changed its copy. Any clock can be reached from the snapshot before it, and the frame up to that
 * clock is then recorded again. Before the oldest snapshot, the frame that follows it repeats.
 */
#include "video/views/probe.h"

#include <string.h>

#include "base/util.h"

uint16_t probe_pins(const struct probe *probe, int ago)
{
	return probe->history[(uint64_t)(probe->clocks - ago) % PROBE_HISTORY];
}

/* Keeps the pins of `count` clocks of one line, from the beam on. */
static void remember(struct probe *probe, const uint16_t *pins, int count)
{
	int at = (int)((uint64_t)probe->clocks % PROBE_HISTORY),
	    first = int_min(count, PROBE_HISTORY - at);
	struct point beam = probe->beam;
	uint8_t *pixel =
		probe->raster[beam.y / PROBE_SHRINK] + (beam.x + PROBE_SHRINK - 1) / PROBE_SHRINK;

	memcpy(&probe->history[at], pins, (size_t)first * sizeof(*pins));
	memcpy(probe->history, &pins[first], (size_t)(count - first) * sizeof(*pins));
	if (beam.y % PROBE_SHRINK == 0)
		for (int i = beam.x % PROBE_SHRINK; i < count; i += PROBE_SHRINK)
			*pixel++ = chip_colour(probe->chip, pins[i]);
}

/* Records `count` clocks of one line from `state`, which is at the beam. */
static void record(struct probe *probe, struct chip_state *state, uint32_t inputs, int count)
{
	uint16_t pins[CHIP_LINE_CLOCKS_MAX];

	if (probe->panel && probe->panel->mark_line)
		probe->marks[probe->beam.y] = probe->panel->mark_line(state);
	probe->chip->record(state, inputs, (size_t)count, pins);
	remember(probe, pins, count);
}

int clocks_into_frame(const struct chip *chip, int64_t clocks)
{
	int frame = (int)vga_frame_clocks(chip->timing), rest = (int)(clocks % frame);

	return rest < 0 ? rest + frame : rest;
}

/* The last change up to `clocks`, or else the oldest. */
static const struct probe_change *change_at(const struct probe *probe, int64_t clocks)
{
	const struct probe_change *change = &probe->changes[probe->change_count - 1];

	while (change > probe->changes && change->clocks > clocks)
		change--;
	return change;
}

static struct chip_state state_at(const struct probe *probe, int64_t clocks)
{
	const struct probe_change *change = change_at(probe, clocks);
	struct chip_state state = change->state;
	int64_t since = clocks - change->clocks;

	probe->chip->run(&state, change->inputs,
			 (uint64_t)(since < 0 ? clocks_into_frame(probe->chip, since) : since));
	return state;
}

/* The next clock whose state does not follow from the one before. `change` is the beam's. */
static int64_t next_break(const struct probe *probe, const struct probe_change *change)
{
	if (change->clocks > probe->clocks)
		return probe->clocks + 1 +
		       clocks_into_frame(probe->chip, change->clocks - probe->clocks - 1);
	return change + 1 < probe->changes + probe->change_count ? change[1].clocks : INT64_MAX;
}

static void jump_to(struct probe *probe, int64_t clocks)
{
	probe->clocks = clocks;
	probe->state = state_at(probe, clocks);
}

static void record_to(struct probe *probe, int64_t target)
{
	int line = probe->chip->timing->horizontal.total;

	probe->beam = probe->chip->beam(&probe->state);
	while (probe->clocks < target) {
		const struct probe_change *change = change_at(probe, probe->clocks);
		int64_t next = next_break(probe, change), stop = next < target ? next : target;
		int count = (int)u64_min((uint64_t)(stop - probe->clocks),
					 (uint64_t)(line - probe->beam.x));

		record(probe, &probe->state, change->inputs, count);
		probe->clocks += count;
		if (probe->clocks == next)
			jump_to(probe, next);
		probe->beam = probe->chip->beam(&probe->state);
	}

	/* A second copy runs the clock that the beam is in, so that ours stays before its edge. */
	struct chip_state ahead = probe->state;
	record(probe, &ahead, change_at(probe, target)->inputs, 1);
}

static void add_change(struct probe *probe, struct probe_change change)
{
	if (probe->change_count == PROBE_CHANGES)
		memmove(probe->changes, probe->changes + 1,
			(size_t)--probe->change_count * sizeof(change));
	probe->changes[probe->change_count++] = change;
}

/* The subject holds still during a run, so only the first latch clock can bring anything new. */
static void take_changes(struct probe *probe, const struct beam_subject *subject, int64_t target)
{
	const struct chip *chip = probe->chip;
	int latch_in_frame =
		(chip->first_pixel.y + VGA_HEIGHT) * chip->timing->horizontal.total - 1;
	int64_t now = probe->furthest, latch = now + clocks_into_frame(chip, latch_in_frame - now);

	probe->furthest = target;
	if (subject->inputs != change_at(probe, now)->inputs)
		add_change(probe, (struct probe_change){state_at(probe, now + 1), now + 1,
							subject->inputs});
	if (!chip->follow || latch >= target)
		return;

	struct chip_state before = state_at(probe, latch), after = before;
	chip->follow(&after, subject->state);
	if (memcmp(before.bytes, after.bytes, chip->state_size) == 0)
		return;
	chip->run(&after, change_at(probe, latch)->inputs, 1);
	add_change(probe, (struct probe_change){after, latch + 1, subject->inputs});
}

void probe_run(struct probe *probe, const struct beam_subject *subject, int64_t clocks)
{
	int64_t target = probe->clocks + clocks, frame = vga_frame_clocks(probe->chip->timing);

	if (target > probe->furthest)
		take_changes(probe, subject, target);
	if (clocks < 0 || clocks > frame)
		jump_to(probe, target - frame);
	record_to(probe, target);
}

void probe_start(struct probe *probe, const struct beam_subject *subject)
{
	struct probe_change start = {.inputs = subject->inputs};

	memcpy(&start.state, subject->state, subject->chip->state_size);
	chip_run_to_frame_start(subject->chip, &start.state, subject->inputs);
	memset(probe, 0, sizeof(*probe));
	probe->chip = subject->chip;
	probe->panel = subject->panel;
	add_change(probe, start);
	jump_to(probe, -(int64_t)vga_frame_clocks(subject->chip->timing));
	record_to(probe, 0);
}

static enum zone zone_of(const struct vga_axis *axis, int first, int counter)
{
	int at = counter < first ? counter - first + axis->total : counter - first;

	return (enum zone)((at >= axis->visible) + (at >= axis->sync_start) +
			   (at >= axis->sync_end));
}

enum zone probe_zone_across(const struct probe *probe, int x)
{
	return zone_of(&probe->chip->timing->horizontal, probe->chip->first_pixel.x, x);
}

enum zone probe_zone_down(const struct probe *probe, int y)
{
	return zone_of(&probe->chip->timing->vertical, probe->chip->first_pixel.y, y);
}

const char *zone_name(enum zone zone)
{
	static const char *const names[] = {"visible", "front porch", "sync pulse", "back porch"};

	return names[zone];
}
