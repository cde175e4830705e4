#include "art/import/pictures.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "art/import/footage.h"
#include "art/import/palette.h"
#include "art/import/timing.h"

enum {
	/*
	 * Browsers show a GIF's frame for 100 ms if it asks for less
	 * than 20, and GIFs rely on it.
	 */
	DELAY_MS_BELIEVED = 20,
	DELAY_MS_INSTEAD = 100,
};

struct job {
	const struct import_settings *settings;
	FILE *notes;
	struct footage footage;
	struct fit fit;
	bool transparent, delay_replaced;
	int count, blank_at_end;
	int delays_ms[NYANCAT_IMAGES_MAX];
	struct rgb_image images[NYANCAT_IMAGES_MAX];
};

static bool find_block(void *user, const struct bitmap *frame, int delay_ms)
{
	int *block = user;

	*block = fit_find_block(frame, *block);
	return *block > 1;
}

static bool is_blank(const struct bitmap *frame)
{
	for (size_t y = 0; y < (size_t)frame->height; y++)
		for (size_t x = 0; x < (size_t)frame->width; x++)
			if (frame->pixels[y * frame->pitch + x][3] != 0)
				return false;
	return true;
}

static bool keep_frame(void *user, const struct bitmap *frame, int delay_ms)
{
	struct job *job = user;
	struct rgb_image *image = &job->images[job->count];

	job->transparent |= fit_frame(&job->fit, frame, job->settings->background, image);
	if (job->settings->dither)
		palette_dither(image);
	if (delay_ms == DELAY_NONE) {
		delay_ms = NYANCAT_STOCK_IMAGE_MS;
	} else if (delay_ms < DELAY_MS_BELIEVED) {
		delay_ms = DELAY_MS_INSTEAD;
		job->delay_replaced = true;
	}
	job->delays_ms[job->count++] = delay_ms;
	job->blank_at_end = is_blank(frame) ? job->blank_at_end + 1 : 0;
	return true;
}

/* A shell lists frame10.png before frame2.png. */
static bool is_out_of_numeric_order(const struct footage *footage)
{
	bool numbers_descend = false;

	for (int i = 1; i < footage->source_count; i++) {
		const char *earlier = footage->sources[i - 1].path,
			   *later = footage->sources[i].path;

		numbers_descend |=
			strverscmp(earlier, later) > 0 && strlen(earlier) > strlen(later);
	}
	return numbers_descend;
}

static void note_source(const struct job *job)
{
	const struct footage *footage = &job->footage;

	fprintf(job->notes, "Read %d frame%s of %dx%d", footage->frames,
		footage->frames == 1 ? "" : "s", footage->width, footage->height);
	if (footage->columns * footage->rows > 1)
		fprintf(job->notes, ", as --sheet %dx%d", footage->columns, footage->rows);
	fputs(".\n", job->notes);
	if (footage->sources->survey.frames_unread)
		fputs("Only the first frame of an animated PNG is read; save it as a GIF.\n",
		      job->notes);
	else if (footage->frames == 1 && !job->settings->columns &&
		 footage->width * footage->height > REEL_IMAGE_CELLS)
		fputs("If it is a sprite sheet, say so with --sheet COLUMNSxROWS.\n", job->notes);
	else if (footage->columns * footage->rows > 1 && !job->settings->columns)
		fputs("If it is one picture, say so with --sheet 1x1.\n", job->notes);
	if (is_out_of_numeric_order(footage))
		fputs("The files play in the order given, which is not that of their numbers.\n",
		      job->notes);
}

static void note_fit(const struct job *job)
{
	const struct fit *fit = &job->fit;
	const uint8_t *background = job->settings->background;
	int across = job->footage.width / fit->block, down = job->footage.height / fit->block;
	bool same_size = fit->to.width == fit->from.width * fit->block &&
			 fit->to.height == fit->from.height * fit->block;
	bool padded = fit->to.width * fit->to.height < REEL_IMAGE_CELLS;

	if (fit->block > 1 && !same_size)
		fprintf(job->notes, "It is %dx%d pixel art, enlarged %d times.\n", across, down,
			fit->block);
	if (fit->from.width * fit->from.height < across * down)
		fputs("Cropped it to its middle square.\n", job->notes);
	if (!same_size)
		fprintf(job->notes, "Scaled it to %dx%d.\n", fit->to.width, fit->to.height);
	if (padded || job->transparent)
		fprintf(job->notes, "Filled %s%s%s with #%02x%02x%02x (--background).\n",
			padded ? "the margins" : "", padded && job->transparent ? " and " : "",
			job->transparent ? "the transparent parts" : "", background[0],
			background[1], background[2]);
	if (fit->to.y + fit->to.height > FIT_VISIBLE_ROWS)
		fprintf(job->notes,
			"The chip shows the top %d rows; animations.all_rows shows all.\n",
			FIT_VISIBLE_ROWS);
}

/* Only a sheet's last row can have places left over; anywhere else a blank frame is meant. */
static void drop_unused_places(struct job *job)
{
	int unused = int_min(job->blank_at_end, job->footage.columns - 1);

	if (job->footage.rows == 1 || unused == 0)
		return;
	job->count -= unused;
	fprintf(job->notes, "Left out %d empty place%s at the sheet's end.\n", unused,
		unused == 1 ? "" : "s");
}

static void reduce_colours(const struct job *job, struct reel *reel)
{
	struct palette_report report = palette_reduce(job->images, job->count, reel);

	if (report.rounded)
		fprintf(job->notes, "%s the colours to the chip's 64.\n",
			job->settings->dither ? "Dithered" : "Rounded");
	if (report.wanted > NYANCAT_COLOURS)
		fprintf(job->notes, "Reduced %d of the chip's colours to %d.\n", report.wanted,
			NYANCAT_COLOURS);
}

static void keep_delays(const struct job *job, struct reel *reel)
{
	int error_ms = timing_keep_delays(reel, job->delays_ms);

	if (job->delay_replaced && job->count > 1)
		fprintf(job->notes, "Took delays under %d ms as %d ms, as browsers do.\n",
			DELAY_MS_BELIEVED, DELAY_MS_INSTEAD);
	if (reel->rom.image_count > job->count)
		fputs("Repeated frames to keep their delays, as the chip has one frame time.\n",
		      job->notes);
	if (error_ms > 0)
		fprintf(job->notes, "Changed delays by up to %d ms.\n", error_ms);
}

/*
 * Decodes twice, so that only one full-size frame is ever in
 * memory. A photo ends the first early.
 */
static int run(struct job *job, struct reel *reel, struct problem *problem)
{
	const struct footage *footage = &job->footage;
	int block = 0;
	int result = footage_play(footage, &(struct frame_sink){find_block, &block}, problem);

	if (result < 0)
		return result;
	job->fit = fit_plan(footage->width, footage->height, int_max(block, 1), job->settings->fit);
	result = footage_play(footage, &(struct frame_sink){keep_frame, job}, problem);
	if (result < 0)
		return result;
	if (job->count < footage->frames)
		return problem_set(problem, -EINVAL, "a file changed while being read");
	note_source(job);
	drop_unused_places(job);
	note_fit(job);
	reduce_colours(job, reel);
	if (!job->settings->frame_ms)
		keep_delays(job, reel);
	return 0;
}

int pictures_import(const struct source *sources, int count, const struct import_settings *settings,
		    struct reel *reel, FILE *notes, struct problem *problem)
{
	struct job *job = calloc(1, sizeof(*job));

	if (!job)
		return problem_set(problem, -ENOMEM, "out of memory");
	job->settings = settings;
	job->notes = notes;

	int result = footage_plan(&job->footage, sources, count, settings->columns, settings->rows,
				  problem);
	if (result == 0)
		result = run(job, reel, problem);
	free(job);
	return result;
}
