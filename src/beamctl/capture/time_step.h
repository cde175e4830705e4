/* The sample period of a file that gives only the times of its changes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
	TIME_STEP_GAPS = 4096
};

/* Starts as all zero. It keeps the latest gaps, as a simulation may start out of step. */
struct time_step {
	size_t count;
	int64_t gaps[TIME_STEP_GAPS];
};

static inline void time_step_add(struct time_step *step, int64_t gap)
{
	if (gap > 0)
		step->gaps[step->count++ % TIME_STEP_GAPS] = gap;
}

/* The longest time, in ticks, that the gaps are multiples of. */
double time_step_find(const struct time_step *step);
