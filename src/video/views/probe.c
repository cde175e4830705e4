#include "video/views/probe.h"

#include <string.h>

#include "base/util.h"

uint16_t probe_pins(const struct probe *probe, int ago)
{
	return probe->history[(probe->clocks - (uint64_t)ago) % PROBE_HISTORY];
}

/* Keeps the pins of `count` clocks of one line, from the beam on. */
static void remember(struct probe *probe, const uint16_t *pins, int count)
{
	int at = (int)(probe->clocks % PROBE_HISTORY), first = int_min(count, PROBE_HISTORY - at);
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

static void count_clocks(struct probe *probe, uint64_t clocks)
{
	probe->clocks += clocks;
	probe->beam = probe->chip->beam(&probe->state);
}

void probe_run(struct probe *probe, const struct beam_subject *subject, uint64_t clocks)
{
	const struct chip *chip = probe->chip;
	uint64_t frame = vga_frame_clocks(chip->timing);
	int line = chip->timing->horizontal.total, last_line = chip->first_pixel.y + VGA_HEIGHT - 1;

	/* It takes one frame to pick up the registers, and one to draw over the whole raster. */
	if (clocks > 2 * frame) {
		chip->run(&probe->state, subject->inputs, clocks - 2 * frame);
		count_clocks(probe, clocks - 2 * frame);
		clocks = 2 * frame;
	}
	for (int left = (int)clocks, count; left > 0; left -= count) {
		count = int_min(left, line - probe->beam.x);
		if (chip->follow && probe->beam.y == last_line && probe->beam.x + count == line)
			chip->follow(&probe->state, subject->state);
		record(probe, &probe->state, subject->inputs, count);
		count_clocks(probe, (uint64_t)count);
	}

	/* A second copy runs the clock that the beam is in, so that ours stays before its edge. */
	struct chip_state ahead = probe->state;
	record(probe, &ahead, subject->inputs, 1);
}

void probe_start(struct probe *probe, const struct beam_subject *subject)
{
	struct chip_state start = {0};
	uint64_t frame = vga_frame_clocks(subject->chip->timing);

	memcpy(&start, subject->state, subject->chip->state_size);
	chip_run_to_frame_start(subject->chip, &start, subject->inputs);
	memset(probe, 0, sizeof(*probe));
	probe->chip = subject->chip;
	probe->panel = subject->panel;
	probe->state = start;
	/* One frame fills the raster, and ends with the count at 0. Then the chip is put back. */
	probe->clocks = -frame;
	probe_run(probe, subject, frame);
	probe->state = start;
	probe_run(probe, subject, 0);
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
