#include "beamctl/capture/survey.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "beamctl/capture/time_step.h"
#include "chips/raybox/registers.h"

enum {
	BATCH = 1024,
	ENOUGH_LINES = 1100, /* to hold two vsync pulses, wherever they start */
	CHANGES_MAX = 1 << 23,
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

/* How one channel has behaved. The arrays go by level, and hold how long it was held. */
struct activity {
	int edges;
	int64_t first_edge, last_edge;
	int64_t latest[2], longest[2]; /* between two edges */
	int64_t cycle[2];              /* up to the last rise */
	int steady;                    /* cycles like the one before */
	int run, longest_run;          /* of those */
	int64_t typical[2];            /* a cycle of the longest run */
};

struct look {
	struct activity channels[CHANNELS_MAX];
	int channel_count;
	struct change first, last;
	struct time_step step;
	long changes;
};

/* The pins' places, counted from hsync's. */
static const struct order {
	const char *found;
	int vsync, colours[COLOUR_WIRES];
	int enable; /* if not 0, a signal that is high in the picture */
	enum certainty certainty;
} orders[] = {
	{"by behaviour, in Tiny VGA's order", -4, {-3, -7, -2, -6, -1, -5}, 0, ORDER_KNOWN},
	{"by behaviour: syncs, then colours", 1, {2, 3, 4, 5, 6, 7}, 0, ORDER_AS_CHIP},
	{"by behaviour: syncs, activevideo, colours", 1, {3, 4, 5, 6, 7, 8}, 2, ORDER_OPEN},
	{"by behaviour: colours, then syncs", 1, {-6, -5, -4, -3, -2, -1}, 0, ORDER_OPEN},
};

static void note_edge(struct activity *channel, int64_t time, bool rose)
{
	int64_t held = time - channel->last_edge, *cycle = channel->cycle,
		*latest = channel->latest;

	channel->last_edge = time;
	if (channel->edges++ == 0) {
		channel->first_edge = time;
		return;
	}
	latest[!rose] = held;
	if (held > channel->longest[!rose])
		channel->longest[!rose] = held;
	if (!rose)
		return;

	bool is_alike = llabs(latest[0] - cycle[0]) + llabs(latest[1] - cycle[1]) <=
			(latest[0] + latest[1]) / 32;
	channel->steady += is_alike;
	channel->run = is_alike ? channel->run + 1 : 0;
	memcpy(cycle, latest, sizeof(channel->cycle));
	if (channel->run > channel->longest_run) {
		channel->longest_run = channel->run;
		memcpy(channel->typical, latest, sizeof(channel->typical));
	}
}

static void note_change(struct look *look, struct change change)
{
	if (look->changes++ == 0)
		look->first = look->last = change;

	uint64_t changed = change.levels ^ look->last.levels;

	if (changed)
		time_step_add(&look->step, change.time - look->last.time);
	for (; changed; changed &= changed - 1) {
		int channel = __builtin_ctzll(changed);

		note_edge(&look->channels[channel], change.time, change.levels >> channel & 1);
	}
	look->last = change;
}

static double period_of(const struct activity *channel)
{
	return (double)(channel->typical[0] + channel->typical[1]);
}

static double duty_of(const struct activity *channel)
{
	return fmin((double)channel->typical[0], (double)channel->typical[1]) / period_of(channel);
}

static bool has_lines(const struct activity *channel)
{
	return channel->steady >= LINES_MIN && period_of(channel) >= LINE_TICKS_MIN;
}

/* The standards' pulses take 5% to 12% of a line, and their blanking 20% or more. */
static bool is_like_hsync(const struct activity *channel)
{
	return has_lines(channel) && channel->steady > channel->edges / 3 &&
	       duty_of(channel) > 0.02 && duty_of(channel) < 0.18;
}

/* The longest that a channel held a level, in lines, from the first line on. */
static double longest_held(const struct look *look, int hsync, int number, bool level)
{
	const struct activity *channel = &look->channels[number], *lines = &look->channels[hsync];
	double longest = (double)channel->longest[level];

	if ((look->first.levels >> number & 1) == level)
		longest = fmax(longest, (double)(channel->first_edge - lines->first_edge));
	if ((look->last.levels >> number & 1) == level)
		longest = fmax(longest, (double)(look->last.time - channel->last_edge));
	return longest / period_of(lines);
}

static bool pulse_level(const struct look *look, int hsync, int number)
{
	return longest_held(look, hsync, number, true) < longest_held(look, hsync, number, false);
}

static bool is_like_vsync(const struct look *look, int hsync, int number)
{
	double pulse = longest_held(look, hsync, number, pulse_level(look, hsync, number));
	int edges = look->channels[number].edges;

	return edges > 0 && edges <= 12 && pulse > 0.2 && pulse < VSYNC_LINES_MAX;
}

/* Whether a pair of channels can be the syncs. A name needs less proof. */
static bool may_be_syncs(const struct look *look, const struct wiring *wiring, int hsync, int vsync)
{
	int named_h = wiring->channel[WIRE_HSYNC], named_v = wiring->channel[WIRE_VSYNC];
	const struct activity *lines = &look->channels[hsync];

	return (named_h == NO_CHANNEL ? is_like_hsync(lines)
				      : hsync == named_h && has_lines(lines)) &&
	       (named_v == NO_CHANNEL ? is_like_vsync(look, hsync, vsync) : vsync == named_v);
}

static bool has_seen_enough(const struct look *look, const struct wiring *wiring)
{
	for (int hsync = 0; hsync < look->channel_count; hsync++)
		for (int vsync = 0;
		     vsync < look->channel_count && look->channels[hsync].steady >= ENOUGH_LINES;
		     vsync++)
			if (may_be_syncs(look, wiring, hsync, vsync))
				return true;
	return look->changes >= CHANGES_MAX;
}

/* Colour changes often, and rests while the beam returns to the top. */
static bool is_like_colour(const struct look *look, int hsync, int number)
{
	bool rest = !pulse_level(look, hsync, number);

	return look->channels[number].edges > 12 && longest_held(look, hsync, number, rest) > 5;
}

/* How well the channels suit an order: the more the better, and 0 for not at all. */
static int score_order(const struct look *look, int hsync, int vsync, const struct order *order)
{
	int score = 1;

	if (vsync != hsync + order->vsync)
		return 0;
	for (int wire = 0; wire < COLOUR_WIRES; wire++) {
		int number = hsync + order->colours[wire];

		if (number < 0 || number >= look->channel_count)
			return 0;
		score += 2 * is_like_colour(look, hsync, number);
	}
	if (!order->enable)
		return score;

	const struct activity *enable = &look->channels[hsync + order->enable];
	bool is_high_in_picture = enable->steady > 0.45 * enable->edges &&
				  enable->typical[1] > 3 * enable->typical[0] &&
				  duty_of(enable) > 0.18;
	return is_high_in_picture ? score + 3 : 0;
}

struct candidate {
	int hsync, vsync, score;
	const struct order *order;
};

static void consider(struct candidate candidate, struct candidate *best, bool *is_tied)
{
	if (candidate.score > 0 && candidate.score >= best->score) {
		*is_tied = candidate.score == best->score;
		*best = candidate;
	}
}

/* Says what is missing, when no pair of channels will do. */
static int explain(const struct look *look, const struct wiring *wiring, bool has_syncs,
		   struct problem *problem)
{
	int named = wiring->channel[WIRE_HSYNC], lines = 0;

	for (int number = 0; number < look->channel_count; number++)
		if (named == NO_CHANNEL ? is_like_hsync(&look->channels[number])
					: number == named && has_lines(&look->channels[number]))
			lines = int_max(lines, look->channels[number].edges / 2);
	if (lines == 0 && named != NO_CHANNEL)
		return problem_set(problem, -ENODATA,
				   "no whole frame: hsync has %d pulses, and no steady run of them",
				   look->channels[named].edges / 2);
	if (lines > 0 && lines < VGA_HEIGHT)
		return problem_set(problem, -ENODATA,
				   "no whole frame: it holds %d lines, and a picture has %d", lines,
				   VGA_HEIGHT);
	return problem_set(problem, -ENOENT, "%s",
			   lines == 0   ? "no signal pulses like hsync"
			   : !has_syncs ? "no signal pulses like vsync"
			   : wiring_has_colour(wiring)
				   ? "I can't tell which signals are the syncs"
				   : "I can't tell which signals are the colours");
}

static int find_pins(const struct look *look, struct wiring *wiring, struct problem *problem)
{
	struct candidate best = {0};
	bool is_tied = false, has_syncs = false, has_colour = wiring_has_colour(wiring);

	for (int hsync = 0; hsync < look->channel_count; hsync++)
		for (int vsync = 0; vsync < look->channel_count; vsync++) {
			if (!may_be_syncs(look, wiring, hsync, vsync))
				continue;
			has_syncs = true;
			/* Colour may pulse on every line of the picture, but hsync does on more. */
			if (has_colour)
				consider((struct candidate){hsync, vsync,
							    look->channels[hsync].steady, NULL},
					 &best, &is_tied);
			for (size_t i = 0; i < COUNT_OF(orders) && !has_colour; i++)
				consider((struct candidate){hsync, vsync,
							    score_order(look, hsync, vsync,
									&orders[i]),
							    &orders[i]},
					 &best, &is_tied);
		}
	if (best.score == 0 || is_tied)
		return explain(look, wiring, has_syncs, problem);
	if (wiring->channel[WIRE_HSYNC] == NO_CHANNEL || wiring->channel[WIRE_VSYNC] == NO_CHANNEL)
		wiring->found = "the colours by name, the syncs by behaviour";
	wiring->channel[WIRE_HSYNC] = best.hsync;
	wiring->channel[WIRE_VSYNC] = best.vsync;
	if (best.order) {
		for (int wire = 0; wire < COLOUR_WIRES; wire++)
			wiring->channel[wire] = best.hsync + best.order->colours[wire];
		wiring->found = best.order->found;
		wiring->order = best.order->certainty;
	}
	return 0;
}

static bool is_connected(const struct wiring *wiring, int first, int count)
{
	for (int wire = 0; wire < WIRES; wire++)
		if (wiring->channel[wire] >= first && wiring->channel[wire] < first + count)
			return true;
	return false;
}

/* As the ray caster has them: sclk, mosi and ss_n in a row, with a word and its padding a select.
 */
static void find_spi_port(const struct look *look, struct wiring *wiring, enum raybox_port port,
			  enum wire first)
{
	int bits = raybox_word_bits(port), padded = (bits + 7) / 8 * 8;

	for (int sclk = 0; sclk + 2 < look->channel_count && wiring->channel[first] == NO_CHANNEL;
	     sclk++) {
		const struct activity *select = &look->channels[sclk + 2];
		int pulses = (look->channels[sclk].edges + 1) / 2;

		/* The survey may have cut a word at each end. */
		if (is_connected(wiring, sclk, 3) ||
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

static int measure_syncs(const struct look *look, const struct wiring *wiring,
			 const struct reader *reader, struct syncs *syncs, struct problem *problem)
{
	int hsync = wiring->channel[WIRE_HSYNC], vsync = wiring->channel[WIRE_VSYNC];
	const struct activity *line = &look->channels[hsync], *frame = &look->channels[vsync];
	double period = period_of(line), tick = reader->tick;
	double lines =
		frame->edges >= 3 ? (double)(frame->longest[0] + frame->longest[1]) / period : 0;

	if (frame->edges == 0 || frame->last_edge < line->first_edge)
		return problem_set(problem, -ENODATA,
				   "no whole frame: vsync never pulses in the %d lines that %s",
				   line->edges / 2,
				   line->steady < ENOUGH_LINES ? "it holds" : "it starts with");
	/* Twice the usual number is a missing pulse. */
	if (lines > 580 && lines < 980)
		return problem_set(problem, -EINVAL, "it is not 640x480: a frame has %.0f lines",
				   lines);
	*syncs = (struct syncs){
		.mode = nearest_mode(duty_of(line), lines, tick > 0 ? 1 / (tick * period) : 0),
		.hsync_level = line->typical[0] > line->typical[1],
		.vsync_level = pulse_level(look, hsync, vsync),
		.line_ticks = period,
		.pulse_ticks = duty_of(line) * period,
		.sample_ticks = reader->sample_ticks > 0 ? reader->sample_ticks
							 : time_step_find(&look->step),
	};
	return 0;
}

static int refuse_keeping(struct problem *problem)
{
	return problem_set(problem, -EIO, "cannot keep its start in /tmp: %s", strerror(errno));
}

int survey_take(struct survey *survey, struct reader *reader, struct wiring *wiring,
		struct problem *problem)
{
	struct look look = {.channel_count = reader->channel_count};
	struct change changes[BATCH];
	int count;

	*survey = (struct survey){.reader = reader, .kept = tmpfile()};
	if (!survey->kept)
		return refuse_keeping(problem);
	do {
		if ((count = reader_read(reader, changes, BATCH, problem)) < 0)
			return count;
		for (int i = 0; i < count; i++)
			note_change(&look, changes[i]);
		if (fwrite(changes, sizeof(*changes), (size_t)count, survey->kept) < (size_t)count)
			return refuse_keeping(problem);
	} while (count > 0 && !has_seen_enough(&look, wiring));
	if (fseek(survey->kept, 0, SEEK_SET) < 0)
		return refuse_keeping(problem);

	int error = find_pins(&look, wiring, problem);
	if (error < 0)
		return error;
	find_spi_port(&look, wiring, RAYBOX_PORT_POV, WIRE_POV_SCLK);
	find_spi_port(&look, wiring, RAYBOX_PORT_REGISTERS, WIRE_REG_SCLK);
	return measure_syncs(&look, wiring, reader, &survey->syncs, problem);
}

void survey_finish(struct survey *survey)
{
	if (survey->kept)
		fclose(survey->kept);
	survey->kept = NULL;
}

int survey_read(struct survey *survey, struct change *changes, int room, struct problem *problem)
{
	if (survey->kept) {
		size_t count = fread(changes, sizeof(*changes), (size_t)room, survey->kept);

		if (count > 0)
			return (int)count;
		if (ferror(survey->kept))
			return refuse_keeping(problem);
		survey_finish(survey);
	}
	return reader_read(survey->reader, changes, room, problem);
}
