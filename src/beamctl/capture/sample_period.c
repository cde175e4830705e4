/*
 * An analyser at 24 MHz writes its times rounded to 1 ns, so their gaps are 42, 41, 83, 125 and so
 * on, with no common divisor. The sample period is then some fraction of the shortest gap, to which
 * all the short gaps keep within the rounding.
 */
#include "beamctl/capture/sample_period.h"

#include <math.h>

#include "base/util.h"

enum {
	FRACTIONS = 8,
	REACH_MAX = 512,   /* times the shortest gap */
	MULTIPLES_MIN = 8, /* among the gaps; the few of a flat picture keep to many a step */
	ROUNDINGS_MIN = 6, /* in a step; with fewer, any gaps would keep to it */
};

/* Returns `step` made precise, or 0 if the gaps don't keep to it. */
static double try_step(const int64_t *gaps, size_t count, double step, double shortest,
		       double rounding)
{
	uint64_t multiples = 0; /* a bit for each that was seen */
	double judged = 0;

	/* Each round judges the gaps that made the step precise, and takes in longer ones. */
	for (int reach = 2; reach <= REACH_MAX; reach *= 4) {
		double ticks = 0, steps = 0;

		for (size_t i = 0; i < count; i++) {
			double gap = (double)gaps[i], multiple = round(gap / step);

			if (gap <= judged && fabs(gap - multiple * step) > 1.2 * rounding)
				return 0;
			if (gap <= reach * shortest) {
				ticks += gap;
				steps += multiple;
				multiples |= UINT64_C(1) << (int)multiple % 61;
			}
		}
		step = ticks / steps;
		judged = reach * shortest;
	}
	return __builtin_popcountll(multiples) >= MULTIPLES_MIN ? step : 0;
}

double gaps_sample_period(const struct gaps *gaps)
{
	size_t count = u64_min(gaps->count, GAPS_KEPT);
	int64_t divisor = 0;
	double shortest = INFINITY, step = 0;

	for (size_t i = 0; i < count; i++) {
		divisor = common_divisor(gaps->ticks[i], divisor);
		shortest = fmin(shortest, (double)gaps->ticks[i]);
	}
	for (int n = 1; n <= FRACTIONS && step == 0; n++)
		if (count > 0 && shortest / n >= ROUNDINGS_MIN * (double)divisor)
			step = try_step(gaps->ticks, count, shortest / n, shortest,
					(double)divisor);
	return step > 0 ? step : fmax((double)divisor, 1);
}
