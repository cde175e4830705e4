#include "art/import/timing.h"

#include <limits.h>
#include <stdlib.h>

#include "base/util.h"

static int repeats_of(int delay_ms, int step_ms)
{
	return int_max(1, (delay_ms + step_ms / 2) / step_ms);
}

/* The summed error of showing the delays in steps of `step_ms`; INT_MAX if that is too many. */
static int error_of(const int *delays_ms, int count, int step_ms)
{
	int error = 0, frames = 0;

	for (int image = 0; image < count; image++) {
		int repeats = repeats_of(delays_ms[image], step_ms);

		frames += repeats;
		error += abs(repeats * step_ms - delays_ms[image]);
	}
	return frames <= NYANCAT_IMAGES_MAX ? error : INT_MAX;
}

/* The step with the least error, and of equals the longest: 100, 150 and 300 ms give 50. */
static int best_step(const int *delays_ms, int count)
{
	int longest = NYANCAT_IMAGE_MS_MIN, best = 0, least = INT_MAX;

	for (int image = 0; image < count; image++)
		longest = int_max(longest, delays_ms[image]);
	for (int step = int_min(longest, NYANCAT_IMAGE_MS_MAX);
	     step >= NYANCAT_IMAGE_MS_MIN && least > 0; step--) {
		int error = error_of(delays_ms, count, step);

		if (error < least) {
			least = error;
			best = step;
		}
	}
	return best;
}

/* `sources` ascends, and either repeats images or skips them, so one pass in place will do. */
static void rearrange(struct rom_buffer *buffer, const int *sources, int count)
{
	bool growing = count > buffer->rom.image_count;

	for (int done = 0; done < count; done++) {
		int frame = growing ? count - 1 - done : done;

		if (sources[frame] != frame)
			buffer->images[frame] = buffer->images[sources[frame]];
	}
	buffer->rom.image_count = count;
}

int timing_keep_delays(struct rom_buffer *buffer, const int *delays_ms)
{
	int sources[NYANCAT_IMAGES_MAX], frames = 0, worst = 0;
	int step = best_step(delays_ms, buffer->rom.image_count);

	for (int image = 0; image < buffer->rom.image_count; image++) {
		/* No step fits only if the loop lasts for hours. */
		int repeats = step ? repeats_of(delays_ms[image], step) : 1;

		buffer->rom.image_ms = step ? step : NYANCAT_IMAGE_MS_MAX;
		worst = int_max(worst, abs(repeats * buffer->rom.image_ms - delays_ms[image]));
		while (repeats-- > 0)
			sources[frames++] = image;
	}
	rearrange(buffer, sources, frames);
	return worst;
}

void timing_resample(struct rom_buffer *buffer, int count)
{
	int sources[NYANCAT_IMAGES_MAX];
	int loop_ms = buffer->rom.image_count * buffer->rom.image_ms;

	for (int frame = 0; frame < count; frame++)
		sources[frame] = frame * buffer->rom.image_count / count;
	rearrange(buffer, sources, count);
	buffer->rom.image_ms = int_clamp((loop_ms + count / 2) / count, NYANCAT_IMAGE_MS_MIN,
					 NYANCAT_IMAGE_MS_MAX);
}
