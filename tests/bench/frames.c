/* usage: bench-frames WORKLOAD LANES FRAMES. Draws and does nothing else, for counting
 * instructions. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "beamctl/bench/workload.h"
#include "chips/lanes.h"
#include "world/tour.h"

enum {
	VIEWS = 128
};

static int draw(const struct workload *workload, long long frames)
{
	static struct view list[VIEWS];
	struct views views = {list, VIEWS};
	struct tour tour;

	tour_start(&tour, 1, &raybox_reset_registers.pov);
	tour_step(&tour, 30);
	for (int i = 0; i < VIEWS; i++) {
		list[i].registers = raybox_reset_registers;
		list[i].registers.pov = tour_step(&tour, 3);
	}

	struct rehearsal *rehearsal = rehearsal_new(workload, &views);
	if (!rehearsal)
		return 1;
	rehearsal_repaint(rehearsal);
	while (frames-- > 0)
		rehearsal_draw(rehearsal);
	rehearsal_free(rehearsal);
	return 0;
}

int main(int argc, char **argv)
{
	long long lanes, frames;

	if (argc == 4 && text_to_integer(argv[2], 1, LANES_MAX, &lanes) && lanes_use((int)lanes) &&
	    text_to_integer(argv[3], 0, INT32_MAX, &frames))
		for (size_t i = 0; i < workload_count; i++)
			if (strcmp(workloads[i].name, argv[1]) == 0)
				return draw(&workloads[i], frames);
	fputs("usage: bench-frames WORKLOAD LANES FRAMES\n", stderr);
	return 2;
}
