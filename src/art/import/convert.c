/* Pictures into a ROM: cuts, fits, reduces and times them, and says what that changed. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "art/import/import.h"
#include "art/import/palette.h"
#include "art/import/timing.h"

enum {
	MEGAPIXELS_MAX = 600,          /* above 256 frames of 1920x1080 */
	VISIBLE_ROWS = VGA_HEIGHT / 8, /* at the chip's scale of 8, the others are off the screen */
	/* Browsers show a frame for 100 ms if it asks for less than 20, and GIFs rely on it. */
	DELAY_MS_MIN = 20,
	DELAY_MS_INSTEAD = 100,
};

struct job {
	const struct import_settings *settings;
	FILE *notes;
	struct picture_file *pictures;
	int picture_count;
	int columns, rows; /* of frames in each picture */
	int width, height; /* of a frame */
	int frames;
	struct fit fit;
	bool fit_changed, transparent, delay_replaced;
	int count, blank_at_end;
	int delays_ms[NYANCAT_IMAGES_MAX];
	struct rgba_image images[NYANCAT_IMAGES_MAX];
};

/* Twice as long as wide is a common shape for one picture too, unless it is the chip's size. */
static void find_strip(struct job *job, const struct picture_file *picture)
{
	int side = int_min(picture->width, picture->height);
	int length = int_max(picture->width, picture->height);

	if (length % side == 0 && side >= 8 && (length / side > 2 || side == NYANCAT_CELLS)) {
		job->columns = picture->width / side;
		job->rows = picture->height / side;
	}
}

/* Checks that the pictures go together and are within the limits, and decodes nothing. */
static int plan(struct job *job, struct problem *problem)
{
	const struct picture_file *first = job->pictures;

	job->columns = int_max(job->settings->columns, 1);
	job->rows = int_max(job->settings->rows, 1);
	if (!job->settings->columns && job->picture_count == 1 && first->decoder == &png_decoder)
		find_strip(job, first);
	job->width = first->width / job->columns;
	job->height = first->height / job->rows;
	if (first->width % job->columns != 0 || first->height % job->rows != 0)
		return problem_set(
			problem, -EINVAL,
			"%s is %dx%d, which does not divide into %d columns and %d rows; "
			"--sheet counts frames, not pixels",
			first->path, first->width, first->height, job->columns, job->rows);
	for (const struct picture_file *next = first; next < first + job->picture_count; next++) {
		if (next->width != first->width || next->height != first->height)
			return problem_set(problem, -EINVAL,
					   "%s is %dx%d, but %s is %dx%d; make them one size",
					   next->path, next->width, next->height, first->path,
					   first->width, first->height);
		job->frames += next->frames * job->columns * job->rows;
		if (job->frames > NYANCAT_IMAGES_MAX)
			return problem_set(problem, -EFBIG,
					   "%s: more than the limit of %d frames; shorten it",
					   next->path, NYANCAT_IMAGES_MAX);
	}
	if ((double)job->frames * job->width * job->height > MEGAPIXELS_MAX * 1e6)
		return problem_set(
			problem, -EFBIG,
			"%d frames of %dx%d are more than the limit of %d million pixels; "
			"scale them down first",
			job->frames, job->width, job->height, MEGAPIXELS_MAX);
	return 0;
}

static bool has_alpha_in(const struct rgba_image *image, struct rect area, int low, int high)
{
	for (int y = area.y; y < area.y + area.height; y++)
		for (int x = area.x; x < area.x + area.width; x++)
			if (image->cells[y][x].alpha >= low && image->cells[y][x].alpha <= high)
				return true;
	return false;
}

static void keep_frame(struct job *job, const struct bitmap *frame, int delay_ms)
{
	struct rgba_image *image = &job->images[job->count];
	int block = fit_find_block(frame, job->fit.block);

	job->fit_changed |= job->count > 0 && block != job->fit.block;
	job->fit = fit_plan(frame, block, job->settings->fit, VISIBLE_ROWS);
	fit_frame(&job->fit, frame, image);
	job->transparent |= has_alpha_in(image, job->fit.to, 0, 254);
	job->blank_at_end = has_alpha_in(image, job->fit.to, 1, 255) ? 0 : job->blank_at_end + 1;
	fit_fill_background(image, job->settings->background);
	if (job->settings->dither)
		palette_dither(image);
	if (delay_ms == DELAY_NONE) {
		delay_ms = NYANCAT_STOCK_IMAGE_MS;
	} else if (delay_ms < DELAY_MS_MIN) {
		delay_ms = DELAY_MS_INSTEAD;
		job->delay_replaced = true;
	}
	job->delays_ms[job->count++] = delay_ms;
}

static bool cut_sheet(void *user, const struct bitmap *sheet, double delay_ms)
{
	struct job *job = user;

	for (int i = 0; i < job->columns * job->rows && job->count < job->frames; i++) {
		struct bitmap frame = {bitmap_row(sheet, i / job->columns * job->height),
				       sheet->pitch, job->width, job->height};

		frame.pixels += i % job->columns * job->width;
		keep_frame(job, &frame, (int)delay_ms);
	}
	return job->count < job->frames;
}

static int decode_all(struct job *job, struct problem *problem)
{
	int result = 0;

	job->count = job->blank_at_end = 0;
	for (int i = 0; i < job->picture_count && result == 0; i++)
		result = picture_file_decode(&job->pictures[i],
					     &(struct frame_sink){cut_sheet, job}, problem);
	return result;
}

/* A shell lists frame10.png before frame2.png. */
static bool is_out_of_numeric_order(const struct job *job)
{
	bool numbers_descend = false;

	for (int i = 1; i < job->picture_count; i++) {
		const char *earlier = job->pictures[i - 1].path, *later = job->pictures[i].path;

		numbers_descend |=
			strverscmp(earlier, later) > 0 && strlen(earlier) > strlen(later);
	}
	return numbers_descend;
}

static void note_source(const struct job *job)
{
	fprintf(job->notes, "Read %d frame%s of %dx%d", job->frames, job->frames == 1 ? "" : "s",
		job->width, job->height);
	if (job->columns * job->rows > 1)
		fprintf(job->notes, ", as --sheet %dx%d", job->columns, job->rows);
	fputs(".\n", job->notes);
	if (job->pictures->frames_unread)
		fputs("Only the first frame of an animated PNG is read; save it as a GIF.\n",
		      job->notes);
	else if (job->frames == 1 && !job->settings->columns &&
		 job->width * job->height > IMAGE_CELLS)
		fputs("If it is a sprite sheet, say so with --sheet COLUMNSxROWS.\n", job->notes);
	else if (job->columns * job->rows > 1 && !job->settings->columns)
		fputs("If it is one picture, say so with --sheet 1x1.\n", job->notes);
	if (is_out_of_numeric_order(job))
		fputs("The files play in the order given, which is not that of their numbers.\n",
		      job->notes);
}

static void note_fit(const struct job *job)
{
	const struct fit *fit = &job->fit;
	int block = int_max(fit->block, 1), across = job->width / block, down = job->height / block;
	bool same_size = fit->to.width == fit->from.width * fit->block &&
			 fit->to.height == fit->from.height * fit->block;
	bool padded = fit->to.width * fit->to.height < IMAGE_CELLS;

	if (fit->block > 1 && !same_size)
		fprintf(job->notes, "It is %dx%d pixel art, enlarged %d times.\n", across, down,
			fit->block);
	if (fit->from.width * fit->from.height < across * down)
		fputs("Cropped it to its middle square.\n", job->notes);
	if (!same_size)
		fprintf(job->notes, "Scaled it to %dx%d.\n", fit->to.width, fit->to.height);
	if (padded || job->transparent)
		fprintf(job->notes, "Filled %s%s%s with #%06x (--background).\n",
			padded ? "the margins" : "", padded && job->transparent ? " and " : "",
			job->transparent ? "the transparent parts" : "",
			(unsigned)job->settings->background);
	if (fit->to.y + fit->to.height > VISIBLE_ROWS)
		fprintf(job->notes,
			"The chip shows the top %d rows; animations.all_rows shows all.\n",
			VISIBLE_ROWS);
}

/* Only a sheet's last row can have places left over; anywhere else a blank frame is meant. */
static void drop_unused_places(struct job *job)
{
	int unused = int_min(job->blank_at_end, job->columns - 1);

	if (job->rows == 1 || unused == 0)
		return;
	job->count -= unused;
	fprintf(job->notes, "Left out %d empty place%s at the sheet's end.\n", unused,
		unused == 1 ? "" : "s");
}

static void reduce_colours(const struct job *job, struct rom_buffer *buffer)
{
	struct palette_report report = palette_reduce(job->images, job->count, buffer);

	if (report.rounded)
		fprintf(job->notes, "%s the colours to the chip's 64.\n",
			job->settings->dither ? "Dithered" : "Rounded");
	if (report.wanted > NYANCAT_COLOURS)
		fprintf(job->notes, "Reduced %d of the chip's colours to %d.\n", report.wanted,
			NYANCAT_COLOURS);
}

static void keep_delays(const struct job *job, struct rom_buffer *buffer)
{
	int error_ms = timing_keep_delays(buffer, job->delays_ms);

	if (job->delay_replaced && job->count > 1)
		fprintf(job->notes, "Took delays under %d ms as %d ms, as browsers do.\n",
			DELAY_MS_MIN, DELAY_MS_INSTEAD);
	if (buffer->rom.image_count > job->count)
		fputs("Repeated frames to keep their delays, as the chip has one frame time.\n",
		      job->notes);
	if (error_ms > 0)
		fprintf(job->notes, "Changed delays by up to %d ms.\n", error_ms);
}

static int run(struct job *job, struct rom_buffer *buffer, struct problem *problem)
{
	int result = plan(job, problem);

	if (result == 0)
		result = decode_all(job, problem);
	/* Only one full-size frame is ever in memory, so finer pixels in a later one mean a rerun.
	 */
	if (result == 0 && job->fit_changed)
		result = decode_all(job, problem);
	if (result == 0 && job->count < job->frames)
		return problem_set(problem, -EINVAL, "a file changed while being read");
	if (result != 0)
		return result;
	note_source(job);
	drop_unused_places(job);
	note_fit(job);
	reduce_colours(job, buffer);
	if (!job->settings->frame_ms)
		keep_delays(job, buffer);
	return 0;
}

int convert_pictures(struct picture_file *pictures, int count,
		     const struct import_settings *settings, struct rom_buffer *buffer, FILE *notes,
		     struct problem *problem)
{
	struct job *job = calloc(1, sizeof(*job));

	if (!job)
		return problem_set(problem, -ENOMEM, "out of memory");
	job->settings = settings;
	job->notes = notes;
	job->pictures = pictures;
	job->picture_count = count;

	int result = run(job, buffer, problem);
	free(job);
	return result;
}
