#include "link/vblank_meter.h"

#include <stdlib.h>

#include "base/clock.h"

enum {
	EDGES_MIN = 4
};

static int compare(const void *a, const void *b)
{
	uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

	return (first > second) - (first < second);
}

double vblank_rate(const struct gpio_edge *edges, size_t count)
{
	uint64_t intervals[VBLANK_EDGES_MAX - 1];

	if (count < EDGES_MIN)
		return 0;
	if (count > VBLANK_EDGES_MAX)
		count = VBLANK_EDGES_MAX;
	for (size_t i = 1; i < count; i++)
		intervals[i - 1] = edges[i].when_ns - edges[i - 1].when_ns;
	qsort(intervals, count - 1, sizeof(*intervals), compare);

	uint64_t median = intervals[(count - 1) / 2];
	return (double)NS_PER_S / (double)(median ? median : 1);
}
