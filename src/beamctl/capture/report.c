#include "beamctl/capture/report.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

PRINTF_LIKE(2) static void add_line(json_t *lines, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	json_array_append_new(lines, json_vsprintf(format, arguments));
	va_end(arguments);
}

/* A file need not say how long its ticks are. */
static json_t *measured_real(double value)
{
	return isfinite(value) && value > 0 ? json_real(value) : json_null();
}

static json_t *measured_count(int value)
{
	return value == NOT_MEASURED ? json_null() : json_integer(value);
}

static json_t *axis_report(int visible, struct porches porches, bool pulse_level)
{
	return json_pack("{si so so so so ss}", "visible", visible, "front_porch",
			 measured_count(porches.front), "sync", measured_count(porches.sync),
			 "back_porch", measured_count(porches.back), "total",
			 measured_count(porches.total), "polarity",
			 pulse_level ? "positive" : "negative");
}

static json_t *timing_report(double line_hz, struct porches horizontal, struct porches vertical,
			     bool hsync_level, bool vsync_level)
{
	return json_pack("{so so so so so}", "pixel_hz", measured_real(line_hz * horizontal.total),
			 "line_hz", measured_real(line_hz), "frame_hz",
			 measured_real(line_hz / vertical.total), "horizontal",
			 axis_report(VGA_WIDTH, horizontal, hsync_level), "vertical",
			 axis_report(VGA_HEIGHT, vertical, vsync_level));
}

static json_t *pins_report(const struct capture *capture)
{
	json_t *pins = json_object();

	for (int wire = 0; wire < (capture->tracker ? WIRES : VIDEO_WIRES); wire++) {
		int channel = capture->wiring.channel[wire];

		if (channel == NO_CHANNEL)
			continue;

		const struct signal *signal = reader_signal_of(&capture->reader, channel);
		json_object_set_new(
			pins, wire_names[wire],
			json_string(signal_name(signal, channel - signal->channel).text));
	}
	return pins;
}

static json_t *departure_report(const struct capture *capture)
{
	const struct departure *departure = &capture->monitor.departure;

	if (!*departure->what)
		return json_null();
	return json_pack("{sI si so ss}", "frame", (json_int_t)departure->frame, "line",
			 departure->line, "seconds",
			 capture->reader.tick > 0
				 ? json_real((double)departure->time * capture->reader.tick)
				 : json_null(),
			 "what", departure->what);
}

/* It is infinite where the changes fall exactly on the pixels, as a simulator's do. */
static double samples_per_pixel(const struct capture *capture)
{
	double pixel = capture->monitor.line_ticks / capture->monitor.horizontal.total;
	double sample = capture->monitor.separator.syncs.sample_ticks;

	if (capture->reader.sample_ticks == 0 && is_whole_number(sample / pixel) &&
	    capture->monitor.tally.off_grid == 0)
		return INFINITY;
	return pixel / sample;
}

/* Returns whether the pixels are sure, and says how far to trust them if they are not. */
static bool add_trust(json_t *notes, const struct capture *capture)
{
	const struct edge_tally *tally = &capture->monitor.tally;
	double samples = samples_per_pixel(capture);
	bool is_few = samples < 2.95;

	if (is_few) {
		int reach = (int)ceil(1 / samples - 0.01);
		long pixels = (long)fmin((double)capture->monitor.most_changes * reach, VGA_PIXELS);

		add_line(
			notes,
			"Only %.1f samples a pixel, where an exact picture needs 3 (sample at %s). "
			"Trust flat areas, but a change of colour may be %d pixel%s out: up to %ld "
			"pixels (%.1f%%) may be wrong%s.",
			samples, capture->reader.tick > 0 ? "100 MHz" : "a higher rate", reach,
			reach == 1 ? "" : "s", pixels, 100.0 * (double)pixels / VGA_PIXELS,
			samples < 1 ? ", and thin lines may be missing" : "");
	} else if (tally->doubtful > 0) {
		add_line(notes,
			 "%ld of %ld edges fell in the middle of a pixel, so as "
			 "many pixels may be wrong. Sample faster, or check the probes' ground.",
			 tally->doubtful, tally->edges);
	}
	return !is_few && tally->doubtful == 0;
}

static void add_wires(json_t *notes, const char *what, unsigned wires)
{
	char names[VIDEO_WIRES * sizeof(", green0")] = "", *end = names;

	for (int wire = 0; wire < VIDEO_WIRES; wire++)
		if (wires >> wire & 1)
			end = stpcpy(stpcpy(end, *names ? ", " : ""), wire_names[wire]);
	if (*names)
		add_line(notes, "%s: %s.", what, names);
}

/* A comparison bears a guessed order out, unless it finds wires in each other's places. */
static bool is_order_in_doubt(const struct capture *capture, const struct comparison *comparison)
{
	if (!capture->assumed_order || !comparison)
		return capture->assumed_order;

	struct diagnosis diagnosis = comparison_diagnose(comparison);
	for (int wire = 0; wire < COLOUR_WIRES; wire++)
		if (diagnosis.wires[wire].source != wire &&
		    diagnosis.wires[wire].source < COLOUR_WIRES)
			return true;
	return false;
}

static void add_notes(json_t *notes, const struct capture *capture,
		      const struct comparison *comparison)
{
	const struct monitor *monitor = &capture->monitor;
	const struct reader *reader = &capture->reader;

	if (*reader->cut_short.text)
		add_line(notes, "The file is cut short: %s.", reader->cut_short.text);
	if (reader->tick == 0)
		add_line(notes, "The file doesn't give its sample rate, so the rates are unknown.");
	if (is_order_in_doubt(capture, comparison))
		add_line(notes,
			 "Nothing gives the order of the colour bits, so they are taken as %s. If "
			 "the colours look wrong, name them with --pins.",
			 capture->assumed_order);
	if (!monitor->fills_width || !monitor->fills_height)
		add_line(notes,
			 "The picture is dark at its %s, so its exact place and the porches there "
			 "are assumed.",
			 monitor->fills_width    ? "top or bottom"
			 : monitor->fills_height ? "sides"
						 : "sides, and its top or bottom");

	unsigned present = wiring_levels(&capture->wiring, UINT64_MAX, WIRE_RED0, VIDEO_WIRES);
	add_wires(notes, "Without a signal, and so taken as 0", ~present);
	add_wires(notes, "At times x or z, which is taken as 0",
		  wiring_levels(&capture->wiring, reader->unknown, WIRE_RED0, VIDEO_WIRES));
	add_wires(notes, "Always high, even in the blanking", ~monitor->ever[0]);
	add_wires(notes, "Always low", present & ~monitor->ever[1]);
}

static json_t *wires_report(const struct diagnosis *diagnosis)
{
	json_t *wires = json_array();

	for (int wire = 0; wire < COLOUR_WIRES; wire++) {
		struct wire_state state = diagnosis->wires[wire];
		const char *fault = state.inverted ? "inverted" : NULL, *other = NULL;

		if (state.source == COLOUR_WIRES) {
			fault = state.inverted ? "stuck high" : "stuck low";
		} else if (state.source != wire) {
			bool is_swap = diagnosis->wires[state.source].source == wire;

			fault = !is_swap ? "a copy" : wire < state.source ? "swapped" : NULL;
			other = wire_names[state.source];
		}
		if (fault)
			json_array_append_new(wires,
					      json_pack("{ss ss ss*}", "wire", wire_names[wire],
							"fault", fault, "other", other));
	}
	return wires;
}

/* The monitor adjusts to where the picture is, so equal pixels don't show that the syncs are. */
static void compare_syncs(json_t *notes, const struct capture *capture)
{
	const struct monitor *monitor = &capture->monitor;
	const struct chip *chip = capture->chip;
	int clocks = porches_of(&chip->timing->horizontal).front + chip->sync_delay;
	int lines = porches_of(&chip->timing->vertical).front;

	if (monitor->horizontal.front != clocks)
		add_line(notes, "hsync comes %d clocks after the picture, but in the emulation %d.",
			 monitor->horizontal.front, clocks);
	if (monitor->vertical.front != lines && monitor->vertical.front != NOT_MEASURED)
		add_line(notes, "vsync comes %d lines after the picture, but in the emulation %d.",
			 monitor->vertical.front, lines);
}

/* The registers that no overlay shows are the likeliest to have been forgotten. */
static void add_hints(json_t *notes, const struct comparison *comparison,
		      const struct diagnosis *diagnosis)
{
	static const struct {
		const char *name;
		int x;
	} sides[] = {{"floor", 0}, {"sky", VGA_WIDTH - 1}};
	const struct canvas *captured = &comparison->sample.captured;
	const struct stage *stage = &comparison->variants[0].emulation.stage;

	if (comparison->skipped > 0)
		add_line(notes,
			 "%ld frame%s not compared: the view was set before the capture began, or "
			 "the debug or reset pin changed in mid-frame.",
			 comparison->skipped, comparison->skipped == 1 ? " is" : "s are");
	if (comparison->sample.is_disturbed) {
		add_line(notes,
			 "The debug or reset pin changes during frame %ld, which the comparison "
			 "doesn't follow.",
			 comparison->sample.number);
		return;
	}
	if (diagnosis->unexplained < VGA_PIXELS / 20 || !stage->scene.type->steerable)
		return;
	if (comparison->sample.is_guess)
		add_line(notes, "Nothing in the capture gives the view. If it is not the one after "
				"a reset, give --pov, or capture with the debug pin high.");
	for (size_t i = 0; i < COUNT_OF(sides); i++) {
		int counts[VGA_COLOURS] = {0}, x = sides[i].x;

		for (int y = 0; y < VGA_HEIGHT; y++)
			counts[captured->colour[y][x]] +=
				captured->colour[y][x] != comparison->sample.emulated.colour[y][x];
		for (int colour = 0; colour < VGA_COLOURS; colour++)
			if (counts[colour] > VGA_HEIGHT / 2)
				add_line(notes, "If the %s was set to colour %d, give --%s %d.",
					 sides[i].name, colour, sides[i].name, colour);
	}
}

static json_t *comparison_report(const struct comparison *comparison, json_t *notes)
{
	struct diagnosis diagnosis = comparison_diagnose(comparison);
	json_t *lines = json_array(), *variants = json_object();

	for (int y = 0; y < VGA_HEIGHT; y++)
		if (count_differing(comparison->sample.captured.colour[y],
				    comparison->sample.emulated.colour[y], VGA_WIDTH))
			json_array_append_new(lines, json_integer(y));
	for (int i = 0; i < comparison->variant_count; i++)
		json_object_set_new(variants, comparison->variants[i].name,
				    json_integer(comparison->variants[i].differing));
	add_hints(notes, comparison, &diagnosis);
	return json_pack("{ss sI sI sI sI ss so so ss? sb so sI}", "scene",
			 comparison->variants[0].name, "frames", (json_int_t)comparison->frames,
			 "differing_frames", (json_int_t)comparison->differing_frames,
			 "differing_pixels", (json_int_t)comparison->variants[0].differing, "frame",
			 (json_int_t)comparison->sample.number, "shows", comparison->sample.shows,
			 "lines", lines, "variants", variants, "fits",
			 diagnosis.unexplained == 0 ? diagnosis.nearest->name : NULL,
			 "variants_agree", diagnosis.variants_agree, "wires",
			 wires_report(&diagnosis), "unexplained_pixels",
			 (json_int_t)diagnosis.unexplained);
}

json_t *report_make(const struct capture *capture, const struct comparison *comparison)
{
	const struct monitor *monitor = &capture->monitor;
	const struct syncs *syncs = &capture->monitor.separator.syncs;
	const struct vga_timing *standard = &syncs->mode->timing;
	double tick = capture->reader.tick;
	json_t *notes = json_array();
	bool is_exact = add_trust(notes, capture);

	if (!is_exact && comparison && comparison->differing_frames > 0)
		add_line(notes,
			 "So the pixels that differ may be the capture's fault, not the chip's.");
	if (is_exact && comparison)
		compare_syncs(notes, capture);
	add_notes(notes, capture, comparison);
	return json_pack("{ss so sI so sb ss so ss so so so so* so}", "format",
			 capture->reader.format, "seconds",
			 measured_real(((double)capture->reader.last.time -
					(double)capture->reader.first.time) *
				       tick),
			 "frames", (json_int_t)monitor->frames, "samples_per_pixel",
			 measured_real(samples_per_pixel(capture)), "exact", is_exact, "pins_found",
			 capture->wiring.found, "pins", pins_report(capture), "mode",
			 syncs->mode->name, "measured",
			 timing_report(1 / (tick * monitor->line_ticks), monitor->horizontal,
				       monitor->vertical, syncs->hsync_level, syncs->vsync_level),
			 "standard",
			 timing_report((double)standard->clock_hz / standard->horizontal.total,
				       porches_of(&standard->horizontal),
				       porches_of(&standard->vertical), false, false),
			 "departure", departure_report(capture), "against",
			 comparison ? comparison_report(comparison, notes) : NULL, "notes", notes);
}
