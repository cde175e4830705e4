/*
 * Each frame ends at the step that is nearest to its true end, so errors never add up, and every
 * length of step is tried. The best keeps the loop's length, then drops the fewest frames, then has
 * the least error, and then is the longest: 100, 150 and 50 ms become 2, 3 and 1 steps of 50 ms.
 *
 * A long pause could need a step so long that the motion around it would be lost. Then the pause
 * is shortened first: 119 frames of 30 ms and one of 10 s leave it 137 steps of 30 ms.
 */
#include "art/import/timing.h"

#include <math.h>
#include <string.h>

enum {
	PAUSE_MS = 500,      /* a frame that lasts this long is a pause, and not motion */
	PAUSE_STEPS_MIN = 4, /* any fewer, and it would not be seen as one */
};

static const double loop_tolerance = 0.005;

struct score {
	double loop_error; /* past the tolerance */
	int dropped, images;
	double squared_error, worst_error;
};

/* The loop's length, with no frame longer than `limit_ms`. */
static double loop_ms(const struct timing *timing, double limit_ms)
{
	double sum = 0;

	for (int frame = 0; frame < timing->frames; frame++)
		sum += fmin(timing->delays_ms[frame], limit_ms);
	return sum;
}

/* The mean delay where short frames follow one another, or 0 if they never do. */
static int motion_ms(const struct timing *timing)
{
	const double *delays = timing->delays_ms;
	int frames = timing->frames, count = 0;
	double sum = 0;

	for (int frame = 0; frame < frames; frame++)
		if (delays[frame] < PAUSE_MS &&
		    (delays[(frame + 1) % frames] < PAUSE_MS ||
		     delays[(frame + frames - 1) % frames] < PAUSE_MS)) {
			sum += delays[frame];
			count++;
		}
	return count ? int_max((int)lround(sum / count), NYANCAT_IMAGE_MS_MIN) : 0;
}

/* Returns the longest that a pause may last, or 0 if none is to be shortened. */
static int pause_limit_ms(const struct timing *timing)
{
	int step = motion_ms(timing);
	double room = (double)step * NYANCAT_IMAGES_MAX, length = loop_ms(timing, INFINITY);

	if (length <= room || loop_ms(timing, PAUSE_MS - 1) == length)
		return 0;
	for (int steps = NYANCAT_IMAGES_MAX; steps >= PAUSE_STEPS_MIN; steps--)
		if (loop_ms(timing, steps * step) <= room)
			return steps * step;
	return 0;
}

static struct score score_of(const struct timing *timing, double length_ms)
{
	struct score score = {0};

	for (int frame = 0; frame < timing->frames; frame++) {
		double error =
			fabs(timing->repeats[frame] * timing->image_ms - timing->delays_ms[frame]);

		score.images += timing->repeats[frame];
		score.dropped += timing->repeats[frame] == 0;
		score.squared_error += error * error;
		/* With fmax() here, GCC 12 crashes as it vectorises the loop for arm64. */
		if (error > score.worst_error)
			score.worst_error = error;
	}
	score.loop_error =
		fmax(fabs(score.images * timing->image_ms / length_ms - 1) - loop_tolerance, 0);
	return score;
}

static void share_steps(struct timing *timing, int step_ms)
{
	double end_ms = 0;
	int used = 0;

	timing->image_ms = step_ms;
	for (int frame = 0; frame < timing->frames; frame++) {
		end_ms += timing->delays_ms[frame];

		int due = (int)fmin(end_ms / step_ms + 0.5, NYANCAT_IMAGES_MAX);
		/* A short frame may borrow a step from the next, but only one is ever owed. */
		int end = due == used && frame + 1 < timing->frames ? used + 1 : due;
		timing->repeats[frame] = int_clamp(end, used, NYANCAT_IMAGES_MAX) - used;
		used += timing->repeats[frame];
	}
	timing->repeats[0] += used == 0;
}

static bool is_better(struct score a, struct score b)
{
	if (a.loop_error != b.loop_error)
		return a.loop_error < b.loop_error;
	return a.dropped != b.dropped ? a.dropped < b.dropped : a.squared_error < b.squared_error;
}

static int to_step(double ms)
{
	return (int)fmin(fmax(ms, NYANCAT_IMAGE_MS_MIN), NYANCAT_IMAGE_MS_MAX);
}

static void keep_delays(struct timing *timing)
{
	double length = loop_ms(timing, INFINITY);
	int shortest = to_step(length / NYANCAT_IMAGES_MAX), best_step = shortest;
	struct score best = {.loop_error = INFINITY};

	for (int step = to_step(fmax(length / timing->frames, shortest) + 1); step >= shortest;
	     step--) {
		share_steps(timing, step);

		struct score score = score_of(timing, length);
		if (is_better(score, best)) {
			best = score;
			best_step = step;
		}
	}
	share_steps(timing, best_step);
}

/* Each image shows what the source does at that share of its loop. */
static void sample(struct timing *timing, int images)
{
	double length = loop_ms(timing, INFINITY), end_ms = 0;
	int used = 0;

	timing->image_ms = to_step(length / images + 0.5);
	for (int frame = 0; frame < timing->frames; frame++) {
		end_ms += timing->delays_ms[frame];
		timing->repeats[frame] = (int)ceil(end_ms * images / length - 1e-9) - used;
		used += timing->repeats[frame];
	}
}

static void shorten_pauses(struct timing *timing, FILE *notes)
{
	int limit = pause_limit_ms(timing);

	if (limit == 0)
		return;
	for (int frame = 0; frame < timing->frames; frame++)
		timing->delays_ms[frame] = fmin(timing->delays_ms[frame], limit);
	fprintf(notes,
		"Shortened pauses to %d ms, so that the motion keeps its speed in %d frames.\n",
		limit, NYANCAT_IMAGES_MAX);
}

void timing_plan(struct timing *timing, int images, int image_ms, FILE *notes)
{
	double length = loop_ms(timing, INFINITY);

	for (int frame = 0; frame < timing->frames && image_ms; frame++)
		timing->delays_ms[frame] = image_ms;
	if (images || image_ms) {
		sample(timing, images ? images : timing->frames);
	} else {
		shorten_pauses(timing, notes);
		keep_delays(timing);
	}
	if (image_ms)
		timing->image_ms = image_ms;

	struct score score = score_of(timing, length);
	const char *why = images ? "" : ", as the chip has one frame time and 256 frames";
	if (score.dropped > 0)
		fprintf(notes, "Dropped %d of the %d frames%s.\n", score.dropped, timing->frames,
			why);
	else if (score.images > timing->frames)
		fprintf(notes, "Repeated frames to make %d of %d%s.\n", score.images,
			timing->frames, why);
	if (!images && !image_ms && !score.dropped && score.worst_error >= 0.5)
		fprintf(notes, "Changed delays by up to %.0f ms.\n", score.worst_error);
	if (!image_ms && score.loop_error > 0)
		fprintf(notes, "The loop of %.2f s now takes %.2f s.\n", length / 1000,
			score.images * timing->image_ms / 1000.0);
}

int timing_drop_frames(const struct timing *timing, void *frames, size_t frame_size)
{
	size_t kept = 0;

	for (size_t frame = 0; frame < (size_t)timing->frames; frame++)
		if (timing->repeats[frame] > 0)
			memmove((char *)frames + kept++ * frame_size,
				(char *)frames + frame * frame_size, frame_size);
	return (int)kept;
}

/* From the end, so that no frame is overwritten before it has been copied. */
void timing_repeat_frames(const struct timing *timing, struct rom_buffer *buffer)
{
	int from = buffer->rom.image_count, to = score_of(timing, 1).images;

	buffer->rom.image_count = to;
	buffer->rom.image_ms = timing->image_ms;
	for (int frame = timing->frames - 1; frame >= 0; frame--) {
		from -= timing->repeats[frame] > 0;
		for (int copy = 0; copy < timing->repeats[frame]; copy++)
			if (--to != from)
				buffer->images[to] = buffer->images[from];
	}
}
