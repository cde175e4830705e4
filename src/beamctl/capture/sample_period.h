/* The sample period of a file that gives only the times of its changes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
	GAPS_KEPT = 4096
};

/* The latest times between changes, as a simulation may start out of step. Starts as all zero. */
struct gaps {
	size_t count;
	int64_t ticks[GAPS_KEPT];
};

static inline void gaps_add(struct gaps *gaps, int64_t ticks)
{
	if (ticks > 0)
		gaps->ticks[gaps->count++ % GAPS_KEPT] = ticks;
}

/* The longest time, in ticks, that the gaps are multiples of. */
double gaps_sample_period(const struct gaps *gaps);
