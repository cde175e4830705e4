/*
 * A line is so many pixels from one hsync pulse to the next, which follows any drift. Reading the
 * colour in the middle of each would fail at three samples a pixel: both hsync and the colour are
 * seen up to a sample late, so an edge seems up to a third of a pixel out, and a little skew takes
 * it past the middle. So a line's pixels take their length from several lines, and are centred
 * between its pulses. Each wire's skew is measured, as the mean phase of its edges against the
 * pixels. Each edge then goes to the boundary nearest to it, less that skew and less what the
 * line's edges share.
 *
 * With hsync at sample 0 and the next at 2400, red rising at sample 500 is at pixel 166.67. If
 * red's edges fall at .33 on average, it rose at pixel 166, not 167.
 */
#include "beamctl/capture/pixel_clock.h"

#include <complex.h>
#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* So many lines say how long the one in their middle should be. */
	NEIGHBOURS = TIMED_LINES_MIN - 2,
	CLOCKS_SEARCHED = 80, /* to each side of the standard */
	EDGES_WANTED = 6000,  /* to calibrate on */
	EDGES_MIN = 16,       /* of a wire, to have a skew of its own */
	PHASES = 64,
};

/* A wire's edges as unit vectors by their phase. Their sum points to the skew. */
struct phases {
	float complex sum[COLOUR_WIRES], rising[COLOUR_WIRES];
	int count[COLOUR_WIRES];
};

void pixel_clock_init(struct pixel_clock *clock, const struct syncs *syncs)
{
	/* Colour that changes on the other edge of the clock is late by half, not early. */
	*clock = (struct pixel_clock){.line_clocks = syncs->mode->timing.horizontal.total,
				      .mean_skew = 0.1};
}

static int by_value(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double length_of(const struct sweep *sweep, int line)
{
	return (line + 1 < sweep->line_count ? sweep->lines[line + 1].start : sweep->end) -
	       sweep->lines[line].start;
}

/* Those that have both their ends in the capture. */
static struct span whole_lines(const struct sweep *sweep)
{
	return (struct span){sweep->is_first, sweep->line_count - sweep->is_last};
}

/* The mean of the lines around this one, without the extremes and any a pixel from the median. */
static double usual_length(const struct sweep *sweep, int line)
{
	struct span whole = whole_lines(sweep);
	int first = int_clamp(line - NEIGHBOURS / 2, whole.from, whole.to - NEIGHBOURS), count = 0;
	double sorted[NEIGHBOURS], sum = 0;

	for (int i = 0, at; i < NEIGHBOURS; i++) {
		double length = length_of(sweep, first + i);

		for (at = i; at > 0 && sorted[at - 1] > length; at--)
			sorted[at] = sorted[at - 1];
		sorted[at] = length;
	}
	for (int i = 1; i < NEIGHBOURS - 1; i++)
		if (fabs(sorted[i] - sorted[NEIGHBOURS / 2]) <= sorted[i] / 1000) {
			sum += sorted[i];
			count++;
		}
	return sum / count;
}

/* By how many pixels a line is longer than those around it. */
static double excess_of(const struct pixel_clock *clock, const struct sweep *sweep, int line)
{
	struct span whole = whole_lines(sweep);

	if (line < whole.from || line >= whole.to)
		return 0;
	return (length_of(sweep, line) / usual_length(sweep, line) - 1) * clock->line_clocks;
}

/*
 * Jitter in a pulse can make a line seem most of a pixel out, but the next line or the one before
 * then makes up for it. A clock that the chip has gained or lost stays so.
 */
static bool has_usual_length(const struct pixel_clock *clock, const struct sweep *sweep, int line,
			     double excess)
{
	if (fabs(excess) < clock->tolerance)
		return true;
	return fabs(excess) < 0.9 && fabs(excess_of(clock, sweep, line - 1) + excess +
					  excess_of(clock, sweep, line + 1)) < clock->tolerance;
}

/* By how many pixels sampling makes lines differ from their neighbours, faults aside. */
static double jitter_of(const struct pixel_clock *clock, const struct sweep *sweep)
{
	struct span whole = whole_lines(sweep);
	double errors[SWEEP_LINES_MAX];
	size_t count = 0;

	for (int i = whole.from; i < whole.to; i++)
		errors[count++] = fabs(excess_of(clock, sweep, i));
	qsort(errors, count, sizeof(*errors), by_value);
	return errors[count * 19 / 20];
}

/*
 * An analyser at nearly a whole number of samples a pixel slips by one only now and then. A
 * simulator, whose steps are whole pixels, never does.
 */
static void set_tolerance(struct pixel_clock *clock, const struct syncs *syncs,
			  const struct sweep *sweep)
{
	double sample = syncs->sample_ticks / syncs->line_ticks * clock->line_clocks;
	double slip = is_whole_number(sample) ? 0 : sample;

	clock->tolerance = fmax(0.55, fmax(1.6 * jitter_of(clock, sweep), 1.1 * slip));
	clock->is_sampled = slip > 0.03; /* finer steps are a simulator's rounding */
	clock->blur = slip > 0.3 ? (int)ceil(clock->tolerance) : 0;
}

static int first_edge_from(const struct sweep *sweep, int low, double time)
{
	for (int high = sweep->edge_count; low < high;) {
		int middle = (low + high) / 2;

		if (sweep->edge_times[middle] < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void pixel_clock_time_lines(struct pixel_clock *clock, const struct syncs *syncs,
			    struct sweep *sweep)
{
	struct span whole = whole_lines(sweep);
	int edge = 1;

	if (!clock->is_calibrated)
		set_tolerance(clock, syncs, sweep);
	if (sweep->is_first)
		sweep->lines[0].start = sweep->lines[1].start - usual_length(sweep, 0);
	for (int i = 0; i < sweep->line_count; i++) {
		struct line *line = &sweep->lines[i];
		double usual = usual_length(sweep, i),
		       length = i < whole.to ? length_of(sweep, i) : usual;
		bool is_usual = has_usual_length(clock, sweep, i,
						 (length / usual - 1) * clock->line_clocks);

		line->pixel = usual / clock->line_clocks;
		line->origin = line->start + (is_usual ? (length - usual) / 2 : 0);
		line->clocks = is_usual ? clock->line_clocks : length / line->pixel;
		line->first_edge = edge = first_edge_from(sweep, edge, line->start);
	}
	sweep->lines[sweep->line_count].first_edge = first_edge_from(sweep, edge, sweep->end);
}

/* Calibration looks at every so many lines. The stride is odd, as patterns go by powers of two. */
static int stride_of(const struct sweep *sweep)
{
	return int_min(sweep->edge_count / EDGES_WANTED, 30) | 1;
}

static float complex unit_vector(double pixels)
{
	static float complex table[PHASES];

	for (int i = 0; table[PHASES - 1] == 0; i++)
		table[i] = cexpf(2 * (float)M_PI * I * (float)i / PHASES);
	return table[(int)(pixels * PHASES + 0.5) % PHASES];
}

/* As if a line had `clocks` pixels. */
static struct phases measure_phases(const struct pixel_clock *clock, const struct sweep *sweep,
				    int clocks)
{
	struct phases phases = {0};

	for (int i = 1; i < sweep->line_count; i += stride_of(sweep)) {
		const struct line *line = &sweep->lines[i];
		double scale = clocks / (line->pixel * clock->line_clocks);

		for (int edge = line->first_edge; edge < line[1].first_edge; edge++) {
			double at = (sweep->edge_times[edge] - line->origin) * scale;
			float complex vector = unit_vector(at < clocks && at > 0 ? at : 0);

			for (unsigned changed = sweep->colours[edge] ^ sweep->colours[edge - 1];
			     changed; changed &= changed - 1) {
				int wire = __builtin_ctz(changed);

				phases.sum[wire] += vector;
				phases.rising[wire] +=
					sweep->colours[edge] >> wire & 1 ? vector : 0;
				phases.count[wire]++;
			}
		}
	}
	return phases;
}

/*
 * 1 if each wire's edges all have one phase, and near 0 if they have any. A real wire may take
 * longer to rise than to fall, so an analyser's rising and falling edges need not agree.
 */
static double agreement(const struct pixel_clock *clock, struct phases phases)
{
	double sum = 0, count = 0;

	for (int wire = 0; wire < COLOUR_WIRES; wire++) {
		float complex all = phases.sum[wire], rising = phases.rising[wire];

		sum += clock->is_sampled ? cabsf(rising) + cabsf(all - rising) : cabsf(all);
		count += phases.count[wire];
	}
	return count > 0 ? sum / count : 0;
}

/*
 * A design that counts to 800, not 799, has syncs that look right, but its colours then change
 * between the pixels of a line of 801. Wide bars suit several lengths, so the nearest one wins,
 * and one that is more than two clocks off is tried only if the edges agree with none so far.
 */
static int count_line_clocks(const struct pixel_clock *clock, const struct sweep *sweep)
{
	int best = clock->line_clocks;
	double most = agreement(clock, measure_phases(clock, sweep, best));

	for (int i = 2; i < 2 * CLOCKS_SEARCHED + 2 && most < (i < 6 ? 0.9 : 0.55); i++) {
		int clocks = clock->line_clocks + (i % 2 ? -i / 2 : i / 2);
		double found = agreement(clock, measure_phases(clock, sweep, clocks));

		if (found > 0.5 && found > 1.15 * most) {
			most = found;
			best = clocks;
		}
	}
	return best;
}

/* Moves each skew by whole pixels, to follow that of one wire. Returns their spread. */
static double line_up_skews(struct pixel_clock *clock, int earliest)
{
	double start = clock->skew[earliest], spread = 0;

	for (int wire = 0; wire < COLOUR_WIRES; wire++) {
		clock->skew[wire] -= floor(clock->skew[wire] - start + 1e-6);
		spread = fmax(spread, clock->skew[wire] - start);
	}
	return spread;
}

static double count_changes(const struct pixel_clock *clock, const struct sweep *sweep)
{
	uint8_t colours[LINE_CLOCKS_MAX];
	struct edge_tally tally = {0};

	for (int line = 1; line < sweep->line_count; line += stride_of(sweep))
		pixel_clock_read(clock, sweep, line, colours, &tally);
	return (double)tally.changes;
}

/*
 * A phase doesn't say whether a wire is 0.4 of a pixel late or 0.6 early. The wires are taken to
 * lie close together, unless another reading makes clearly more of them change at the same pixel.
 */
static void unwrap_skews(struct pixel_clock *clock, const struct sweep *sweep)
{
	const double distinct = 0.16; /* skews that are nearer belong to one pixel */
	double least = INFINITY;
	int best = 0;

	for (int wire = 0; wire < COLOUR_WIRES; wire++) {
		double spread = line_up_skews(clock, wire);

		if (spread < distinct)
			return;
		if (spread > 1 - distinct)
			continue;

		double cost = count_changes(clock, sweep) * (1 + 0.1 * spread);
		if (cost < least) {
			least = cost;
			best = wire;
		}
	}
	line_up_skews(clock, best);
}

static void measure_skews(struct pixel_clock *clock, const struct sweep *sweep)
{
	struct phases phases = measure_phases(clock, sweep, clock->line_clocks);
	float complex all = 0;
	double mean = 0;

	if (agreement(clock, phases) < 0.25)
		return; /* There are too few samples a pixel to tell, or no edges. */
	for (int wire = 0; wire < COLOUR_WIRES; wire++)
		all += phases.sum[wire];
	for (int wire = 0; wire < COLOUR_WIRES; wire++)
		clock->skew[wire] =
			cargf(phases.count[wire] < EDGES_MIN ? all : phases.sum[wire]) / (2 * M_PI);
	unwrap_skews(clock, sweep);
	for (int wire = 0; wire < COLOUR_WIRES; wire++)
		mean += clock->skew[wire] / COLOUR_WIRES;

	double whole = round(mean - clock->mean_skew);
	for (int wire = 0; wire < COLOUR_WIRES; wire++)
		clock->skew[wire] -= whole;
	clock->mean_skew = mean - whole;
}

void pixel_clock_calibrate(struct pixel_clock *clock, const struct syncs *syncs,
			   struct sweep *sweep)
{
	/* At about a sample a pixel, the edges would agree best with the analyser's own clock. */
	if (!clock->is_calibrated && clock->tolerance < 1) {
		clock->line_clocks = count_line_clocks(clock, sweep);
		pixel_clock_time_lines(clock, syncs, sweep);
	}
	measure_skews(clock, sweep);
	clock->is_calibrated = sweep->edge_count > VGA_HEIGHT;
}

static int first_wire_of(const struct sweep *sweep, int edge)
{
	return __builtin_ctz(sweep->colours[edge] ^ sweep->colours[edge - 1]);
}

static double position_of(const struct pixel_clock *clock, const struct sweep *sweep,
			  const struct line *line, int edge, int wire)
{
	double at = (sweep->edge_times[edge] - line->origin) / line->pixel - clock->skew[wire];

	return at < 0 ? 0 : at > clock->line_clocks ? clock->line_clocks : at;
}

struct span pixel_clock_changes(const struct pixel_clock *clock, const struct sweep *sweep,
				int line)
{
	const struct line *timed = &sweep->lines[line];
	int edges[2] = {timed->first_edge, timed[1].first_edge - 1}, ends[2] = {0};

	for (int i = 0; i < 2 && edges[0] <= edges[1]; i++) {
		int wire = first_wire_of(sweep, edges[i]);

		ends[i] = (int)(position_of(clock, sweep, timed, edges[i], wire) + 0.5);
	}
	return (struct span){ends[0], ends[1]};
}

/* How late a line's edges are on the whole, because its hsync was seen early. */
static double lateness_of(const struct pixel_clock *clock, const struct sweep *sweep,
			  const struct line *line)
{
	double sum = 0;

	for (int edge = line->first_edge; edge < line[1].first_edge; edge++) {
		double at = position_of(clock, sweep, line, edge, first_wire_of(sweep, edge));

		sum += at - (int)(at + 0.5);
	}
	/* The two pulses count as edges that are on time, which matters where there are few. */
	return sum / (line[1].first_edge - line->first_edge + 2);
}

void pixel_clock_read(const struct pixel_clock *clock, const struct sweep *sweep, int line,
		      uint8_t colours[LINE_CLOCKS_MAX], struct edge_tally *tally)
{
	const struct line *timed = &sweep->lines[line];
	double lateness = lateness_of(clock, sweep, timed);

	/* First the wires that change at each clock, so that a spike's two edges cancel. */
	memset(colours, 0, LINE_CLOCKS_MAX);
	for (int edge = timed->first_edge; edge < timed[1].first_edge; edge++)
		for (unsigned changed = sweep->colours[edge] ^ sweep->colours[edge - 1]; changed;
		     changed &= changed - 1) {
			int wire = __builtin_ctz(changed);
			double at = position_of(clock, sweep, timed, edge, wire) - lateness;
			int boundary = (int)(at + 0.5);

			tally->changes -= colours[boundary] != 0;
			colours[boundary] ^= 1U << wire;
			tally->changes += colours[boundary] != 0;
			tally->edges++;
			tally->off_grid += fabs(at - boundary) > 0.1;
			tally->doubtful += fabs(at - boundary) > 0.45;
		}

	/* Then each clock's colour is the XOR of all before it, worked out for eight at once. */
	uint64_t colour = sweep->colours[timed->first_edge - 1], eight;

	for (int x = 0; x < LINE_CLOCKS_MAX; x += 8) {
		memcpy(&eight, colours + x, sizeof(eight));
		eight = le64toh(eight);
		for (int shift = 8; shift < 64 && eight; shift *= 2)
			eight ^= eight << shift;
		eight ^= colour * (UINT64_MAX / 255);
		colour = eight >> 56;
		eight = htole64(eight);
		memcpy(colours + x, &eight, sizeof(eight));
	}
}
