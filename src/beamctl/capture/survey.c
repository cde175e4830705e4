#include "beamctl/capture/survey.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "chips/raybox/registers.h"

enum {
	CHANGES_PER_CHECK = 1024,
	ENOUGH_LINES = 1100, /* to hold two vsync pulses, wherever they start */
	CHANGES_MAX = 1 << 23,
	SPIKE_RATIO = 64, /* of a level before a spike to the spike; hsync pulses are 1 in 20 */
	LINES_MIN = 8,
	LINE_TICKS_MIN = 100,
	VSYNC_LINES_MAX = 16,
};

/* VESA's modes of 640x480. Both pulses are low in all of them. */
static const struct mode modes[] = {
	{"640x480 at 60 Hz", {25175000, {640, 656, 752, 800}, {480, 490, 492, 525}}},
	{"640x480 at 72 Hz", {31500000, {640, 664, 704, 832}, {480, 489, 492, 520}}},
	{"640x480 at 75 Hz", {31500000, {640, 656, 720, 840}, {480, 481, 484, 500}}},
	{"640x480 at 85 Hz", {36000000, {640, 696, 752, 832}, {480, 481, 484, 509}}},
};

/* The pins' places, counted from hsync's. */
static const struct order {
	const char *found;
	int vsync, colours[COLOUR_WIRES];
	int enable; /* if not 0, a signal that is high in the picture */
	enum red_end red_end;
} orders[] = {
	{"by behaviour, in Tiny VGA's order", -4, {-3, -7, -2, -6, -1, -5}, 0, RED_KNOWN},
	{"by behaviour, in Tiny VGA's order reversed", 4, {3, 7, 2, 6, 1, 5}, 0, RED_KNOWN},
	{"by behaviour: syncs, then colours", 1, {2, 3, 4, 5, 6, 7}, 0, RED_AS_CHIP},
	{"by behaviour: colours, vsync, hsync", -1, {-2, -3, -4, -5, -6, -7}, 0, RED_AS_CHIP},
	{"by behaviour: syncs, activevideo, colours", 1, {3, 4, 5, 6, 7, 8}, 2, RED_HIGHEST},
	{"by behaviour: colours, then syncs", 1, {-6, -5, -4, -3, -2, -1}, 0, RED_HIGHEST},
};

static void note_cycle(struct activity *channel)
{
	int64_t *latest = channel->latest, *previous = channel->previous;
	bool is_alike = llabs(latest[0] - previous[0]) + llabs(latest[1] - previous[1]) <=
			(latest[0] + latest[1]) / 32;

	channel->cycles++;
	channel->steady += is_alike;
	channel->run = is_alike ? channel->run + 1 : 0;
	memcpy(previous, latest, sizeof(channel->previous));
	if (channel->run > channel->longest_run) {
		channel->longest_run = channel->run;
		memcpy(channel->typical, latest, sizeof(channel->typical));
	}
}

/* `level` is the one that ends at this edge. Only now is it known whether it was a spike. */
static void note_edge(struct activity *channel, int64_t time, bool level)
{
	int64_t start = channel->last_edge, held = time - start;

	channel->last_edge = time;
	if (channel->edges++ == 0) {
		channel->first_edge = channel->since = time;
		channel->level = !level;
		return;
	}
	if (held > channel->longest[level])
		channel->longest[level] = held;
	if (level != channel->level && held >= channel->last_hold / SPIKE_RATIO) {
		channel->latest[!level] = start - channel->since;
		channel->since = start;
		channel->level = level;
		if (level)
			note_cycle(channel);
	}
	channel->last_hold = held;
}

static double period_of(const struct activity *channel)
{
	return (double)(channel->typical[0] + channel->typical[1]);
}

static double duty_of(const struct activity *channel)
{
	return fmin((double)channel->typical[0], (double)channel->typical[1]) / period_of(channel);
}

/* The standards' pulses take 5% to 12% of a line, and their blanking 20% or more. */
static bool may_be_hsync(const struct survey *survey, int number)
{
	const struct activity *channel = &survey->channels[number];
	int named = survey->wiring->channel[WIRE_HSYNC];

	if (channel->steady < LINES_MIN || period_of(channel) < LINE_TICKS_MIN)
		return false;
	if (named != NO_CHANNEL)
		return number == named;
	return channel->steady > channel->cycles * 2 / 3 && duty_of(channel) > 0.02 &&
	       duty_of(channel) < 0.18;
}

/* The longest that a channel held a level, in lines, from the first line to the last. */
static double longest_held(const struct survey *survey, int hsync, int number, bool level)
{
	const struct activity *channel = &survey->channels[number],
			      *lines = &survey->channels[hsync];
	double longest = (double)channel->longest[level];

	if ((survey->reader->first.levels >> number & 1) == level)
		longest = fmax(longest, (double)(channel->first_edge - lines->first_edge));
	if ((survey->last.levels >> number & 1) == level)
		longest = fmax(longest, (double)(lines->last_edge - channel->last_edge));
	return longest / period_of(lines);
}

static bool pulse_level(const struct survey *survey, int hsync, int number)
{
	return longest_held(survey, hsync, number, true) <
	       longest_held(survey, hsync, number, false);
}

static bool may_be_vsync(const struct survey *survey, int hsync, int number)
{
	double pulse = longest_held(survey, hsync, number, pulse_level(survey, hsync, number));
	const struct activity *channel = &survey->channels[number];
	int named = survey->wiring->channel[WIRE_VSYNC];

	if (named != NO_CHANNEL)
		return number == named;
	return channel->edges > 0 && channel->cycles <= 6 && pulse > 0.2 && pulse < VSYNC_LINES_MAX;
}

static bool has_seen_enough(const struct survey *survey)
{
	for (int hsync = 0; hsync < survey->reader->channel_count; hsync++)
		if (survey->channels[hsync].steady >= ENOUGH_LINES && may_be_hsync(survey, hsync))
			for (int vsync = 0; vsync < survey->reader->channel_count; vsync++)
				if (may_be_vsync(survey, hsync, vsync))
					return true;
	return survey->changes >= CHANGES_MAX;
}

bool survey_add(struct survey *survey, struct change change)
{
	uint64_t changed = survey->changes++ ? change.levels ^ survey->last.levels : 0;

	if (changed)
		gaps_add(&survey->gaps, change.time - survey->last.time);
	for (; changed; changed &= changed - 1) {
		int channel = __builtin_ctzll(changed);

		note_edge(&survey->channels[channel], change.time,
			  survey->last.levels >> channel & 1);
	}
	survey->last = change;
	return survey->changes % CHANGES_PER_CHECK == 0 && has_seen_enough(survey);
}

/* Colour changes often, and rests while the beam returns to the top. */
static bool is_like_colour(const struct survey *survey, int hsync, int number)
{
	bool rest = !pulse_level(survey, hsync, number);

	return survey->channels[number].edges > 12 && longest_held(survey, hsync, number, rest) > 5;
}

/* How well the channels suit an order: the more the better, and 0 for not at all. */
static int score_order(const struct survey *survey, int hsync, int vsync, const struct order *order)
{
	int score = 1;

	if (vsync != hsync + order->vsync)
		return 0;
	for (int wire = 0; wire < COLOUR_WIRES; wire++) {
		int number = hsync + order->colours[wire];

		if (number < 0 || number >= survey->reader->channel_count)
			return 0;

		/* A wide bus that merely follows the syncs is a counter, more likely. */
		const struct signal *signal = reader_signal_of(survey->reader, number);
		if (signal->width > COLOUR_WIRES &&
		    signal != reader_signal_of(survey->reader, hsync))
			return 0;
		score += 2 * is_like_colour(survey, hsync, number);
	}
	if (!order->enable)
		return score;

	const struct activity *enable = &survey->channels[hsync + order->enable];
	bool is_high_in_picture = enable->steady > 0.9 * enable->cycles &&
				  enable->typical[1] > 3 * enable->typical[0] &&
				  duty_of(enable) > 0.18;
	return is_high_in_picture ? score + 3 : 0;
}

/* The best so far, of all that might be the pins. */
struct choice {
	int hsync, vsync, score;
	const struct order *order;
	bool is_tied;
};

static void consider(const struct survey *survey, int hsync, int vsync, struct choice *best)
{
	bool has_colour = wiring_has_colour(survey->wiring);

	for (size_t i = 0; i < (has_colour ? 1 : COUNT_OF(orders)); i++) {
		/* Colour may pulse on every line of the picture, but hsync does on more. */
		int score = has_colour ? survey->channels[hsync].steady
				       : score_order(survey, hsync, vsync, &orders[i]);

		if (score >= best->score)
			*best = (struct choice){hsync, vsync, score, has_colour ? NULL : &orders[i],
						.is_tied = score == best->score};
	}
}

/* Says what is missing, when no channels will do. `lines` is of the likeliest hsync. */
static int explain(const struct survey *survey, int lines, bool has_syncs)
{
	struct problem *problem = survey->reader->problem;
	int named = survey->wiring->channel[WIRE_HSYNC];

	if (lines == 0 && named != NO_CHANNEL)
		return problem_set(problem, -ENODATA,
				   "no whole frame: hsync has %d pulses, and no steady run of them",
				   survey->channels[named].edges / 2);
	if (lines == 0)
		return problem_set(problem, -ENOENT, "no whole frame: no signal pulses like hsync");
	if (lines < VGA_HEIGHT)
		return problem_set(problem, -ENODATA,
				   "no whole frame: it holds %d lines, and a picture has %d", lines,
				   VGA_HEIGHT);
	if (!has_syncs)
		return problem_set(
			problem, lines < modes->timing.vertical.total ? -ENODATA : -ENOENT,
			"no whole frame: no signal pulses like vsync in %d lines", lines);
	return problem_set(problem, -ENOENT, "I can't tell which signals are the %s",
			   wiring_has_colour(survey->wiring) ? "syncs" : "colours");
}

static int find_pins(const struct survey *survey, struct wiring *wiring)
{
	struct choice best = {.is_tied = true};
	bool has_syncs = false;
	int lines = 0;

	for (int hsync = 0; hsync < survey->reader->channel_count; hsync++) {
		if (!may_be_hsync(survey, hsync))
			continue;
		lines = int_max(lines, survey->channels[hsync].edges / 2);
		for (int vsync = 0; vsync < survey->reader->channel_count; vsync++)
			if (may_be_vsync(survey, hsync, vsync)) {
				has_syncs = true;
				consider(survey, hsync, vsync, &best);
			}
	}
	if (best.is_tied)
		return explain(survey, lines, has_syncs);
	if (wiring->channel[WIRE_HSYNC] == NO_CHANNEL || wiring->channel[WIRE_VSYNC] == NO_CHANNEL)
		wiring->found = "the colours by name, the syncs by behaviour";
	wiring->channel[WIRE_HSYNC] = best.hsync;
	wiring->channel[WIRE_VSYNC] = best.vsync;
	if (best.order) {
		for (int wire = 0; wire < COLOUR_WIRES; wire++)
			wiring->channel[wire] = best.hsync + best.order->colours[wire];
		wiring->found = best.order->found;
		wiring->red_end = best.order->red_end;
	}
	return 0;
}

/* The ray caster has sclk, mosi and ss_n in a row, and takes one word and its padding a select. */
static void find_spi_port(const struct survey *survey, struct wiring *wiring, enum raybox_port port,
			  enum wire first)
{
	int bits = raybox_word_bits(port), padded = (bits + 7) / 8 * 8;

	for (int sclk = 0;
	     sclk + 2 < survey->reader->channel_count && wiring->channel[first] == NO_CHANNEL;
	     sclk++) {
		const struct activity *select = &survey->channels[sclk + 2];
		int pulses = (survey->channels[sclk].edges + 1) / 2;

		/* The survey may have cut a word at each end. */
		if (wiring_levels(wiring, UINT64_C(7) << sclk, WIRE_RED0, WIRES) != 0 ||
		    pulses < bits * int_max(select->edges / 2 - 1, 1) ||
		    pulses > padded * (select->edges / 2 + 1) || select->edges < 2)
			continue;
		for (int i = 0; i < 3; i++)
			wiring->channel[(int)first + i] = sclk + i;
	}
}

/*
 * A simulation may run at any rate, and a design may get any one number wrong, so no measure
 * decides alone. Those that are 0 are not known.
 */
static const struct mode *nearest_mode(double duty, double lines, double line_hz)
{
	const struct mode *best = modes;
	double least = INFINITY;

	for (const struct mode *mode = modes; mode < modes + COUNT_OF(modes); mode++) {
		const struct vga_axis *line = &mode->timing.horizontal;
		double distance =
			fabs(duty - (double)(line->sync_end - line->sync_start) / line->total) /
			0.03;

		if (lines > 0)
			distance += fmin(fabs(lines - mode->timing.vertical.total) / 2, 3);
		distance += fabs(line_hz * line->total / mode->timing.clock_hz - 1) > 0.03 ? 2 : 0;
		if (distance < least) {
			least = distance;
			best = mode;
		}
	}
	return best;
}

int survey_conclude(const struct survey *survey, struct syncs *syncs)
{
	const struct reader *reader = survey->reader;
	struct problem *problem = reader->problem;
	struct wiring *wiring = survey->wiring;
	int error = find_pins(survey, wiring);

	if (error < 0)
		return error;
	find_spi_port(survey, wiring, RAYBOX_PORT_POV, WIRE_POV_SCLK);
	find_spi_port(survey, wiring, RAYBOX_PORT_REGISTERS, WIRE_REG_SCLK);

	int hsync = wiring->channel[WIRE_HSYNC], vsync = wiring->channel[WIRE_VSYNC];
	const struct activity *line = &survey->channels[hsync], *frame = &survey->channels[vsync];
	double period = period_of(line), tick = reader->tick;
	double lines =
		frame->edges >= 3 ? (double)(frame->longest[0] + frame->longest[1]) / period : 0;

	if (frame->edges == 0 || frame->last_edge < line->first_edge)
		return problem_set(problem, -ENODATA,
				   "no whole frame: vsync never pulses in the %d lines that %s",
				   line->edges / 2,
				   line->steady < ENOUGH_LINES ? "it holds" : "it starts with");
	*syncs = (struct syncs){
		.mode = nearest_mode(duty_of(line), lines, tick > 0 ? 1 / (tick * period) : 0),
		.hsync_level = line->typical[0] > line->typical[1],
		.vsync_level = pulse_level(survey, hsync, vsync),
		.line_ticks = period,
		.pulse_ticks = duty_of(line) * period,
		.sample_ticks = reader->sample_ticks > 0 ? reader->sample_ticks
							 : gaps_sample_period(&survey->gaps),
	};
	return 0;
}
