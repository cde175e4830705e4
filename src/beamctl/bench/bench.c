/* beamctl bench: each workload beside a memset of its buffer. */
#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "beamctl/bench/views.h"
#include "beamctl/tools.h"
#include "chips/lanes.h"

enum {
	FRAMES = 1024, /* at least, in each workload's round */
	ROUNDS = 5,
	BATCH = 64, /* frames between memsets, so that both meet the same noise */
};

static const char usage[] =
	"Usage: beamctl bench [--views FILE.tsv] [--json] [--lanes N]\n"
	"Times a frame, from SPI words to pixels, beside a memset of the same buffer.\n"
	"\n"
	"  --views FILE.tsv  rows of pov, sky, floor, leak and debug; by default, a new walk\n"
	"  --json            print JSON\n"
	"  --lanes N         use vectors of 64, 32 or 16 bytes, or 1 for none\n";

struct timing {
	double draw_us, memset_us;
};

struct bench {
	const char *views_path;
	bool as_json;
	struct views views, tour;
};

/* Unlike the time of day, this stands still while other programs have the processor. */
static uint64_t cpu_time_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

static double time_batch(void (*work)(struct bench_run *), struct bench_run *bench_run, int count)
{
	uint64_t start = cpu_time_ns();

	for (int i = 0; i < count; i++)
		work(bench_run);
	return (double)(cpu_time_ns() - start) / NS_PER_US / count;
}

static struct timing time_round(struct bench_run *bench_run, size_t batches)
{
	struct timing mean = {0};

	for (size_t i = 0; i < batches; i++) {
		mean.memset_us +=
			time_batch(bench_run_memset, bench_run, BATCH / 2) / (double)batches;
		bench_run_repaint(bench_run);
		mean.draw_us += time_batch(bench_run_draw, bench_run, BATCH) / (double)batches;
	}
	return mean;
}

static int by_ratio(const void *a, const void *b)
{
	const struct timing *first = a, *second = b;
	double difference = first->draw_us * second->memset_us - second->draw_us * first->memset_us;

	return (difference > 0) - (difference < 0);
}

/* The round with the median ratio. The large buffers take fewer frames a round. */
static int time_workload(const struct workload *workload, const struct views *views,
			 struct timing *timing)
{
	struct bench_run *bench_run = bench_run_new(workload, views);
	size_t frames = workload->full_hd       ? FRAMES / 4
			: views->count > FRAMES ? views->count
						: FRAMES;
	struct timing rounds[ROUNDS];

	if (!bench_run)
		return -ENOMEM;
	time_round(bench_run, 1);
	for (int i = 0; i < ROUNDS; i++)
		rounds[i] = time_round(bench_run, (frames + BATCH - 1) / BATCH);
	qsort(rounds, ROUNDS, sizeof(*rounds), by_ratio);
	*timing = rounds[ROUNDS / 2];
	bench_run_free(bench_run);
	return 0;
}

static void add_figure(json_t *figures, const char *name, const char *suffix, double value)
{
	char key[64];

	snprintf(key, sizeof(key), "%s_%s", name, suffix);
	json_object_set_new(figures, key, json_real(value));
}

static void add_figures(json_t *figures, const struct workload *workload, struct timing timing)
{
	if (workload == workloads)
		add_figure(figures, "memset", "us", timing.memset_us);
	add_figure(figures, workload->name, "us", timing.draw_us);
	add_figure(figures, workload->name, "memset_us", timing.memset_us);
	add_figure(figures, workload->name, "ratio", timing.draw_us / timing.memset_us);
}

static void print_row(const struct workload *workload, struct timing timing)
{
	printf("%-32s %9.1f %10.1f %6.2f %5.2f\n", workload->description, timing.draw_us,
	       timing.memset_us, timing.draw_us / timing.memset_us, workload->goal);
	fflush(stdout);
}

static int run(const struct bench *bench, struct problem *problem)
{
	json_t *figures =
		json_pack("{si sI}", "lanes", lanes_width, "views", (json_int_t)bench->views.count);
	int error = 0;

	if (!bench->as_json)
		printf("%zu views, %d-byte lanes\n%-32s %9s %10s %6s %5s\n", bench->views.count,
		       lanes_width, "Work", "frame/us", "memset/us", "ratio", "goal");
	for (const struct workload *workload = workloads;
	     !error && workload < workloads + workload_count; workload++) {
		struct timing timing;

		error = time_workload(
			workload, workload->changes_only ? &bench->tour : &bench->views, &timing);
		if (!error && bench->as_json)
			add_figures(figures, workload, timing);
		else if (!error)
			print_row(workload, timing);
	}
	if (bench->as_json && !error) {
		json_dumpf(figures, stdout, JSON_REAL_PRECISION(5));
		putchar('\n');
	}
	json_decref(figures);
	return error ? problem_set(problem, error, "out of memory") : 0;
}

static int use_lanes(const struct field *field, const char *text, void *member,
		     struct problem *problem)
{
	long long width;

	if (text_to_integer(text, 1, LANES_MAX, &width) && lanes_use((int)width))
		return 0;
	return problem_set(problem, -EINVAL,
			   "--lanes takes 1, 16, 32 or 64, and this processor goes up to %d",
			   lanes_width);
}

static int load_views(struct bench *bench, struct problem *problem)
{
	/* A new walk on every run, so that nothing can be tuned to it. */
	uint64_t seed = clock_now_ns();
	int error = views_from_tour(&bench->tour, 4 * FRAMES, 1, seed, problem);

	if (error < 0)
		return error;
	if (bench->views_path)
		return views_read(&bench->views, bench->views_path, problem);
	return views_from_tour(&bench->views, FRAMES, 15, seed + 1, problem);
}

int bench_main(int argc, char **argv)
{
	static const struct field options[] = {
		{"--views", field_string, MEMBER(struct bench, views_path)},
		{"--json", field_flag, MEMBER(struct bench, as_json)},
		{"--lanes", .parse = use_lanes},
		{0},
	};
	struct bench bench = {0};
	struct problem problem;
	int status = cli_parse(&(struct cli){"beamctl bench", usage, options, .operands_max = 0},
			       argc, argv, &bench);

	if (status != CLI_RUN)
		return status;

	bool failed = load_views(&bench, &problem) < 0 || run(&bench, &problem) < 0;
	free(bench.views.list);
	free(bench.tour.list);
	return failed ? cli_fail(EXIT_FAILURE, &problem) : EXIT_SUCCESS;
}
