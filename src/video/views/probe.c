#include "video/views/probe.h"

#include <string.h>

#include "base/util.h"
#include "video/views/map_view.h"

static struct point position(const struct probe *probe)
{
	if (probe_is_raybox(probe))
		return (struct point){probe->raybox.chip.x, probe->raybox.chip.y};

	int clock = (int)(probe->nyancat.chip.clock % NYANCAT_FRAME_CLOCKS);
	return (struct point){clock % NYANCAT_LINE_CLOCKS, clock / NYANCAT_LINE_CLOCKS};
}

uint16_t probe_pins(const struct probe *probe, int ago)
{
	return probe->history[(probe->clocks - (uint64_t)ago) % PROBE_HISTORY];
}

static void note_ray(struct probe_raybox *raybox)
{
	int64_t dist = raybox->chip.column.dist;
	int32_t ray[2];

	raybox_current_ray(&raybox->chip, ray);
	raybox->reach[raybox->chip.y] = (struct point){(int)(ray[0] * dist / MAP_VIEW_ONE),
						       (int)(ray[1] * dist / MAP_VIEW_ONE)};
}

static void record_raybox(struct raybox *chip, struct raybox_inputs inputs, int count,
			  uint16_t *pins)
{
	struct raybox_outputs outputs[RAYBOX_LINE_CLOCKS];

	raybox_record(chip, inputs, (size_t)count, outputs);
	for (int i = 0; i < count; i++)
		pins[i] = pins_of_raybox(outputs[i]);
}

static void record_nyancat(struct nyancat *chip, int count, uint16_t *pins)
{
	struct nyancat_outputs outputs[NYANCAT_LINE_CLOCKS];

	nyancat_record(chip, (size_t)count, outputs);
	for (int i = 0; i < count; i++)
		pins[i] = pins_of_nyancat(outputs[i]);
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
			*pixel++ = probe_colour(probe, pins[i]);
}

static void run_in_line(struct probe *probe, const struct beam_subject *subject, int count)
{
	uint16_t pins[PROBE_LINE_CLOCKS_MAX];

	if (probe_is_raybox(probe)) {
		if (probe->beam.y == VGA_HEIGHT - 1 && probe->beam.x + count == RAYBOX_LINE_CLOCKS)
			raybox_write_registers(&probe->raybox.chip, &subject->raybox->registers);
		note_ray(&probe->raybox);
		record_raybox(&probe->raybox.chip, probe->raybox.inputs, count, pins);
	} else {
		record_nyancat(&probe->nyancat.chip, count, pins);
	}
	remember(probe, pins, count);
	probe->clocks += (uint64_t)count;
	probe->beam = position(probe);
}

/* A second copy runs the clock that the beam is in, so that this one stays before its edge. */
static void look_at_beam(struct probe *probe)
{
	uint16_t pins;

	if (probe_is_raybox(probe)) {
		struct raybox ahead = probe->raybox.chip;

		note_ray(&probe->raybox);
		record_raybox(&ahead, probe->raybox.inputs, 1, &pins);
	} else {
		struct probe_nyancat *nyancat = &probe->nyancat;
		struct nyancat ahead = nyancat->chip;

		nyancat->pipeline = nyancat_pipeline(&ahead);
		if (nyancat->pipeline.image >= 0)
			nyancat->image = ahead.rom->images[nyancat->pipeline.image];
		memcpy(nyancat->palette, ahead.rom->palette, sizeof(nyancat->palette));
		record_nyancat(&ahead, 1, &pins);
	}
	remember(probe, &pins, 1);
}

static void skip(struct probe *probe, uint64_t clocks)
{
	if (probe_is_raybox(probe))
		raybox_run(&probe->raybox.chip, probe->raybox.inputs, clocks);
	else
		nyancat_run(&probe->nyancat.chip, clocks);
	probe->clocks += clocks;
	probe->beam = position(probe);
}

void probe_run(struct probe *probe, const struct beam_subject *subject, uint64_t clocks)
{
	uint64_t frame = vga_frame_clocks(probe->pinout->timing);

	if (probe_is_raybox(probe)) {
		probe->raybox.inputs = subject->inputs;
		/* The subject has drifted already. These would make the copy refuse its view. */
		probe->raybox.inputs.ui_in &= (uint8_t) ~(RAYBOX_UI_INC_PX | RAYBOX_UI_INC_PY);
	}
	/* One frame to reach the latch clock, and one to draw over the whole raster. */
	if (clocks > 2 * frame) {
		skip(probe, clocks - 2 * frame);
		clocks = 2 * frame;
	}
	for (int left = (int)clocks, count; left > 0; left -= count) {
		count = int_min(left, probe->pinout->timing->horizontal.total - probe->beam.x);
		run_in_line(probe, subject, count);
	}
	look_at_beam(probe);
}

bool probe_follows(const struct probe *probe, const struct beam_subject *subject)
{
	if (subject->raybox)
		return probe_is_raybox(probe) &&
		       probe->raybox.chip.variant == subject->raybox->variant;
	return probe->pinout == &nyancat_pinout && probe->nyancat.chip.rom == subject->nyancat->rom;
}

void probe_start(struct probe *probe, const struct beam_subject *subject)
{
	memset(probe, 0, sizeof(*probe));
	probe->pinout = subject->raybox ? &raybox_pinout : &nyancat_pinout;
	if (subject->raybox)
		probe->raybox.chip = *subject->raybox;
	else
		probe->nyancat.chip = *subject->nyancat;
	probe->beam = position(probe);
	for (int byte = 0; byte <= UINT8_MAX; byte++)
		probe->colour_of[byte] = subject->raybox ? (uint8_t)(byte >> RAYBOX_UO_COLOUR_SHIFT)
							 : colour_swap_red_blue((uint8_t)byte);

	const struct vga_timing *timing = probe->pinout->timing;
	uint64_t frame = vga_frame_clocks(timing);
	int gone = probe->beam.y * timing->horizontal.total + probe->beam.x;
	uint64_t clocks = frame + (frame - (uint64_t)gone) % frame;

	/* The count wraps round to 0 at the end of this run. */
	probe->clocks = -clocks;
	probe_run(probe, subject, clocks);
	/* Unlike a view, an animation would have moved on by that frame. */
	if (subject->nyancat) {
		probe->nyancat.chip.clock -= frame;
		look_at_beam(probe);
	}
}

static enum zone zone_of(const struct vga_axis *axis, int first, int counter)
{
	int at = counter < first ? counter - first + axis->total : counter - first;

	return (enum zone)((at >= axis->visible) + (at >= axis->sync_start) +
			   (at >= axis->sync_end));
}

enum zone probe_zone_across(const struct probe *probe, int x)
{
	return zone_of(&probe->pinout->timing->horizontal, probe->pinout->first_x, x);
}

enum zone probe_zone_down(const struct probe *probe, int y)
{
	return zone_of(&probe->pinout->timing->vertical, probe->pinout->first_y, y);
}

const char *zone_name(enum zone zone)
{
	static const char *const names[] = {"visible", "front porch", "sync pulse", "back porch"};

	return names[zone];
}
