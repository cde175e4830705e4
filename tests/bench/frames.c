/* Draws and does nothing else, for counting instructions. It prints where its buffers are. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "beamctl/bench/views.h"
#include "chips/lanes.h"

static int draw(const struct workload *workload, long long frames, const char *path)
{
	struct views views;
	struct problem problem;

	if (views_read(&views, path, &problem) < 0) {
		fprintf(stderr, "%s\n", problem.text);
		return 1;
	}

	struct bench_run *bench_run = bench_run_new(workload, &views);
	if (!bench_run)
		return 1;
	for (int i = 0; i < 2; i++) {
		const struct surface *surface = bench_run_surface(bench_run, i);

		printf("screen %zu %zu\n", (size_t)surface->pixels,
		       surface->pitch * (size_t)surface->height);
	}
	bench_run_repaint(bench_run);
	while (frames-- > 0)
		bench_run_draw(bench_run);
	bench_run_free(bench_run);
	free(views.list);
	return 0;
}

int main(int argc, char **argv)
{
	long long lanes, frames;

	if (argc == 5 && text_to_integer(argv[2], 1, LANES_MAX, &lanes) && lanes_use((int)lanes) &&
	    text_to_integer(argv[3], 0, INT32_MAX, &frames))
		for (size_t i = 0; i < workload_count; i++)
			if (strcmp(workloads[i].name, argv[1]) == 0)
				return draw(&workloads[i], frames, argv[4]);
	fputs("usage: bench-frames WORKLOAD LANES FRAMES VIEWS.tsv\n", stderr);
	return 2;
}
