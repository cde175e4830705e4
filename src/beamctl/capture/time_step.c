/*
 * An analyser at 24 MHz writes its times rounded to 1 ns, so their gaps are 42, 41, 83, 125 and so
 * on, with no common divisor. The sample period is then some fraction of the shortest gap, to which
 * all the short gaps keep within the rounding.
 */
#include "beamctl/capture/time_step.h"

#include <math.h>

#include "base/util.h"

enum {
	FRACTIONS = 8,
	MULTIPLES_MIN = 8, /* among the gaps; the few of a flat picture keep to many a step */
	ROUNDINGS_MIN = 6, /* in a step; with fewer, any gaps would keep to it */
};

/* Returns the step, refined by the gaps up to `longest`, or 0 if they don't keep to it. */
static double try_step(const int64_t *gaps, size_t count, double step, double longest,
		       double rounding)
{
	double ticks = 0, steps = 0;

	for (size_t i = 0; i < count; i++)
		if ((double)gaps[i] <= longest) {
			ticks += (double)gaps[i];
			steps += round((double)gaps[i] / step);
		}
	step = ticks / steps;
	for (size_t i = 0; i < count; i++)
		if ((double)gaps[i] <= longest &&
		    fabs(remainder((double)gaps[i], step)) > 1.2 * rounding)
			return 0;
	return step;
}

static int count_multiples(const int64_t *gaps, size_t count, double step)
{
	uint64_t seen = 0;

	for (size_t i = 0; i < count; i++)
		seen |= UINT64_C(1) << (int)fmod(round((double)gaps[i] / step), 61);
	return __builtin_popcountll(seen);
}

double time_step_find(const struct time_step *step)
{
	size_t count = step->count < TIME_STEP_GAPS ? step->count : TIME_STEP_GAPS;
	int64_t divisor = 0;
	double shortest = INFINITY;

	for (size_t i = 0; i < count; i++) {
		divisor = common_divisor(step->gaps[i], divisor);
		shortest = fmin(shortest, (double)step->gaps[i]);
	}
	if (divisor == 0)
		return 1;
	for (int n = 1; n <= FRACTIONS && shortest / n >= ROUNDINGS_MIN * (double)divisor; n++) {
		double found = shortest / n;

		/* Each round makes the step precise enough to judge longer gaps. */
		for (int reach = 2; reach <= 128 && found > 0; reach *= 4)
			found = try_step(step->gaps, count, found, reach * shortest,
					 (double)divisor);
		if (found > 0 && count_multiples(step->gaps, count, found) >= MULTIPLES_MIN)
			return found;
	}
	return (double)divisor;
}
