/* Draws and does nothing else, for counting instructions. It prints where its buffers are. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "beamctl/bench/views.h"

enum {
	TOUR_FRAMES = 1024,
	TOUR_SEED = 1,
};

static int draw(const struct workload *workload, long long frames, const char *path)
{
	struct views views;
	struct problem problem;
	int error = workload->changes_only
			    ? views_from_tour(&views, TOUR_FRAMES, 1, TOUR_SEED, &problem)
			    : views_read(&views, path, &problem);

	if (error < 0) {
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

/* A workload's name, with _4444 after it for that format. */
static bool find_workload(const char *name, struct workload *found)
{
	for (size_t i = 0; i < workload_count; i++) {
		size_t length = strlen(workloads[i].name);

		*found = workloads[i];
		if (strncmp(name, found->name, length) != 0)
			continue;
		if (strcmp(name + length, "_4444") == 0)
			found->format = PIXEL_XRGB4444;
		if (name[length] == '\0' || found->format == PIXEL_XRGB4444)
			return true;
	}
	return false;
}

int main(int argc, char **argv)
{
	struct workload workload;
	long long lanes, frames;

	if (argc == 5 && find_workload(argv[1], &workload) &&
	    text_to_integer(argv[2], 1, LANES_MAX, &lanes) && lanes_use((int)lanes) &&
	    text_to_integer(argv[3], 0, INT32_MAX, &frames))
		return draw(&workload, frames, argv[4]);
	fputs("usage: bench-frames WORKLOAD LANES FRAMES VIEWS.tsv\n", stderr);
	return 2;
}
