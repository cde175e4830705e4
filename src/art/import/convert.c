/* Pictures into a ROM: cuts, fits, times and reduces them, and says what that changed. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "art/import/import.h"
#include "art/import/palette.h"
#include "art/import/timing.h"

enum {
	MEGAPIXELS_MAX = 600,          /* above 256 frames of 1920x1080 */
	VISIBLE_ROWS = VGA_HEIGHT / 8, /* at the chip's scale of 8, the others are off the screen */
	HIDDEN_ROWS = FIT_CELLS - VISIBLE_ROWS,
	/* Browsers show a frame for 100 ms if it asks for 10 or less, and files rely on it. */
	DELAY_MS_IGNORED = 10,
	DELAY_MS_INSTEAD = 100,
};

struct job {
	const struct import_settings *settings;
	FILE *notes;
	struct picture_file *pictures;
	int picture_count;

	struct sheet sheet, suggested_sheet;
	bool guess_sheet;
	struct fit fit;
	enum fit_mode mode;
	bool is_wall;      /* all 64 rows of one show */
	bool is_chip_size; /* the frames are 64x64, that enlarged, or of one colour */
	bool fit_changed, delay_replaced;

	struct rgba_image *images;
	int count;
	struct timing timing;
};

static int check_sizes(const struct job *job, struct problem *problem)
{
	const struct picture_file *first = job->pictures;

	for (const struct picture_file *next = first; next < first + job->picture_count; next++)
		if (next->width != first->width || next->height != first->height)
			return problem_set(problem, -EINVAL,
					   "%s is %dx%d, but %s is %dx%d; make them one size",
					   next->path, next->width, next->height, first->path,
					   first->width, first->height);
	if (!sheet_divides(&job->sheet, first->width, first->height))
		return problem_set(
			problem, -EINVAL,
			"%s is %dx%d, which does not divide into %d columns and %d rows; --sheet "
			"counts frames, and --gap and --margin the pixels between and around them",
			first->path, first->width, first->height, job->sheet.columns,
			job->sheet.rows);
	return 0;
}

/* Returns how many frames there can be, or -EFBIG past the limits. Decodes nothing. */
static int count_frames(const struct job *job, struct problem *problem)
{
	const struct picture_file *first = job->pictures;
	int places = job->guess_sheet ? sheet_strip_length(first->width, first->height)
				      : job->sheet.columns * job->sheet.rows;
	int frames = 0;

	for (int i = 0; i < job->picture_count; i++)
		frames += job->pictures[i].frames;
	if (frames > PICTURE_FRAMES_MAX / places)
		return problem_set(problem, -EFBIG,
				   "%d frames are more than the limit of %d frames",
				   frames * places, PICTURE_FRAMES_MAX);
	if ((double)frames * first->width * first->height > MEGAPIXELS_MAX * 1e6)
		return problem_set(
			problem, -EFBIG,
			"%d frames of %dx%d are more than the limit of %d million pixels; "
			"scale them down first",
			frames, first->width, first->height, MEGAPIXELS_MAX);
	return frames * places;
}

static void keep_frame(void *user, const struct bitmap *frame, double delay_ms)
{
	struct job *job = user;
	int block = fit_find_block(frame, job->fit.block);

	job->is_chip_size = frame->width == frame->height &&
			    (frame->width == FIT_CELLS || frame->width == FIT_CELLS * block ||
			     frame->width == block);
	job->fit_changed |= job->count > 0 && block != job->fit.block;
	/* A picture that need not shrink may fill all rows, until keep_on_screen() looks at them.
	 */
	job->fit = fit_plan(frame, block, job->mode, FIT_CELLS);
	if (!job->is_wall && (job->fit.to.height <= VISIBLE_ROWS ||
			      job->fit.from.width > FIT_CELLS || job->fit.from.height > FIT_CELLS))
		job->fit = fit_plan(frame, block, job->mode, VISIBLE_ROWS);
	fit_frame(&job->fit, frame, &job->images[job->count]);
	if (delay_ms == DELAY_NONE) {
		delay_ms = NYANCAT_STOCK_IMAGE_MS;
	} else if (delay_ms <= DELAY_MS_IGNORED) {
		delay_ms = DELAY_MS_INSTEAD;
		job->delay_replaced = true;
	}
	job->timing.delays_ms[job->count++] = delay_ms;
}

static void take_picture(void *user, const struct bitmap *picture, double delay_ms)
{
	struct job *job = user;

	if (job->guess_sheet)
		job->sheet = sheet_guess(picture, &job->suggested_sheet);
	for (int i = 0; i < job->sheet.columns * job->sheet.rows; i++) {
		struct bitmap frame = sheet_frame(&job->sheet, picture, i);

		keep_frame(job, &frame, delay_ms);
	}
}

static int decode_all(struct job *job, struct problem *problem)
{
	int result = 0;

	job->count = 0;
	for (int i = 0; i < job->picture_count && result == 0; i++) {
		job->pictures[i].may_shrink &= !job->settings->sheet.columns;
		result = picture_file_decode(&job->pictures[i], take_picture, job, problem);
	}
	return result;
}

static void note_sheet(const struct job *job, int width, int height)
{
	const struct sheet *sheet = &job->sheet, *other = &job->suggested_sheet;
	bool is_cut = sheet->columns * sheet->rows > 1;

	fprintf(job->notes, "Read %d frame%s of %dx%d", job->count, job->count == 1 ? "" : "s",
		width, height);
	if (is_cut)
		fprintf(job->notes, ", as --sheet %dx%d", sheet->columns, sheet->rows);
	fputs(".\n", job->notes);
	if (job->settings->sheet.columns) {
		if (is_cut && width != height && !sheet->gap && !sheet->margin)
			fputs("If the frames slide, give the sheet's --gap and --margin.\n",
			      job->notes);
	} else if (is_cut) {
		fputs("If it is one picture, say so with --sheet 1x1.\n", job->notes);
	} else if (other->columns * other->rows > 1) {
		fprintf(job->notes,
			"If it is a sprite sheet, say so: it looks like --sheet %dx%d.\n",
			other->columns, other->rows);
	} else if (job->count == 1 && (width * height > IMAGE_CELLS ||
				       int_max(width, height) >= 2 * int_min(width, height))) {
		fputs("If it is a sprite sheet, say so with --sheet COLUMNSxROWS.\n", job->notes);
	}
}

static void note_files(const struct job *job)
{
	const struct picture_file *files = job->pictures;
	bool out_of_order = false; /* a shell lists frame10.png before frame2.png */

	for (int i = 0; i < job->picture_count; i++) {
		if (files[i].cut_short)
			fprintf(job->notes, "%s is damaged or cut short; took its whole frames.\n",
				files[i].path);
		out_of_order |= i > 0 && strverscmp(files[i - 1].path, files[i].path) > 0 &&
				strlen(files[i - 1].path) > strlen(files[i].path);
	}
	if (files->orientation > 1)
		fputs("Turned it upright, as its EXIF tag says.\n", job->notes);
	if (out_of_order)
		fputs("The files play in the order given, which is not that of their numbers.\n",
		      job->notes);
	if (job->delay_replaced && job->count > 1 && !job->settings->frame_ms)
		fprintf(job->notes, "Took delays of %d ms or less as %d ms, as browsers do.\n",
			DELAY_MS_IGNORED, DELAY_MS_INSTEAD);
}

/* Only a sheet's last row can have places left over; anywhere else a blank frame is meant. */
static void drop_unused_places(struct job *job)
{
	static const struct rgba_image blank;
	int unused = 0;

	while (job->sheet.rows > 1 && unused < job->sheet.columns - 1 &&
	       memcmp(&job->images[job->count - 1 - unused], &blank, sizeof(blank)) == 0)
		unused++;
	job->count -= unused;
	if (unused > 0)
		fprintf(job->notes, "Left out %d empty place%s at the sheet's end.\n", unused,
			unused == 1 ? "" : "s");
}

/*
 * Whether those rows are transparent in every frame. A picture of the chip's size is worth more
 * effort to keep as it is, so there they may also repeat row `like`.
 */
static bool rows_add_nothing(const struct job *job, int first, int end, int like)
{
	for (const struct rgba_image *image = job->images; image < job->images + job->count;
	     image++)
		for (int y = first; y < end; y++)
			for (int x = 0; x < FIT_CELLS; x++)
				if (image->cells[y][x].alpha > 0 &&
				    !(job->is_chip_size &&
				      rgba_look_alike(image->cells[y][x], image->cells[like][x])))
					return false;
	return true;
}

/* Returns by how few rows, in steps of `step`, the frames must move up to hide nothing; or -1. */
static int rows_to_move_up(const struct job *job, int step)
{
	for (int rows = 0; rows <= HIDDEN_ROWS; rows += step)
		if (rows_add_nothing(job, 0, rows, rows) &&
		    rows_add_nothing(job, VISIBLE_ROWS + rows, FIT_CELLS, VISIBLE_ROWS + rows - 1))
			return rows;
	return -1;
}

/* Fits that area of the frames' own cells again. */
static void refit(struct job *job, struct rect area, const struct fit *fit)
{
	for (int i = 0; i < job->count; i++) {
		struct rgba_image old = job->images[i];
		struct bitmap frame = bitmap_of((struct rgba *)old.cells, FIT_CELLS, FIT_CELLS);

		frame.pixels = bitmap_row(&frame, area.y) + area.x;
		fit_frame(fit, &frame, &job->images[i]);
	}
}

/*
 * A picture that reaches into the hidden rows moves up if it has room at the top, and otherwise
 * shrinks. That would blur every cell of art that was drawn for the chip, so such art stays.
 */
static void keep_on_screen(struct job *job)
{
	struct rect area = job->fit.to;
	int times = int_max(area.height / job->fit.from.height, 1),
	    up = rows_to_move_up(job, times);
	bool may_change = job->mode == FIT_PAD;

	if (up == 0)
		return;
	if (may_change && up > 0) {
		struct rect kept = {0, 0, FIT_CELLS, FIT_CELLS - up};

		refit(job, (struct rect){.y = up}, &(struct fit){1, kept, kept});
		fprintf(job->notes, "Moved it up %d row%s, as the chip shows the top 60.\n", up,
			up == 1 ? "" : "s");
	} else if (!may_change || (job->is_chip_size && times == 1 &&
				   palette_is_chip_art(job->images, job->count))) {
		fprintf(job->notes,
			"%s last 4 rows are off the screen, unless animations.all_rows is on.\n",
			may_change ? "Kept it cell for cell, as art made for the chip. Its"
				   : "Its");
	} else {
		struct bitmap size = {.width = area.width, .height = area.height};
		struct fit smaller = fit_plan(&size, times, FIT_PAD, VISIBLE_ROWS);

		refit(job, area, &smaller);
		job->fit.to = smaller.to;
	}
}

static void note_fit(const struct job *job, int width, int height)
{
	const struct fit *fit = &job->fit;

	if (job->mode == FIT_CROP && width != height) {
		fputs("Cropped it to its middle square.\n", job->notes);
		width = height = int_min(width, height);
	}
	if (fit->to.width == width && fit->to.height == height)
		return;
	if (fit->block > 1)
		fprintf(job->notes, "It is %dx%d pixel art, enlarged %d times.\n", fit->from.width,
			fit->from.height, width / fit->from.width);
	fprintf(job->notes, "Scaled it to %dx%d.\n", fit->to.width, fit->to.height);
}

static void fill_background(struct job *job)
{
	const struct import_settings *settings = job->settings;

	if (job->fit.to.width < job->fit.from.width && fit_strengthen(job->images, job->count))
		fputs("Strengthened its lines, which were too thin to show.\n", job->notes);
	if (!settings->dither && fit_stretch_contrast(job->images, job->count, job->fit.to))
		fputs("Raised its contrast, as it would have been all one colour.\n", job->notes);

	uint32_t background = settings->has_background
				      ? settings->background
				      : fit_choose_background(job->images, job->count, job->fit.to);
	bool padded = job->fit.to.width * job->fit.to.height < IMAGE_CELLS, transparent = false;

	for (int i = 0; i < job->count; i++) {
		transparent |= fit_has_transparency(&job->images[i], job->fit.to);
		fit_fill_background(&job->images[i], background);
		if (settings->dither)
			palette_dither(&job->images[i]);
	}
	if (padded || transparent)
		fprintf(job->notes, "Filled %s%s%s with #%06x (--background).\n",
			padded ? "the margins" : "", padded && transparent ? " and " : "",
			transparent ? "the transparent parts" : "", (unsigned)background);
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
	if (report.wanted == 1)
		fputs("The result is all one colour. Try --dither, or another --background.\n",
		      job->notes);
}

/* The frames are all in `images`. */
static int finish(struct job *job, struct rom_buffer *buffer, struct problem *problem)
{
	const struct import_settings *settings = job->settings;
	int width = sheet_frame_side(&job->sheet, job->pictures->width, job->sheet.columns);
	int height = sheet_frame_side(&job->sheet, job->pictures->height, job->sheet.rows);

	note_sheet(job, width, height);
	note_files(job);
	drop_unused_places(job);
	if (job->count > NYANCAT_IMAGES_MAX && settings->frame_ms && !settings->frames)
		return problem_set(problem, -EFBIG,
				   "--frame-ms shows each of the %d frames once, but the chip "
				   "holds %d; add --frames %d",
				   job->count, NYANCAT_IMAGES_MAX, NYANCAT_IMAGES_MAX);
	job->timing.frames = job->count;
	timing_plan(&job->timing, settings->frames, settings->frame_ms, job->notes);
	job->count = timing_drop_frames(&job->timing, job->images, sizeof(*job->images));
	keep_on_screen(job);
	note_fit(job, width, height);
	fill_background(job);
	reduce_colours(job, buffer);
	timing_repeat_frames(&job->timing, buffer);
	return 0;
}

int convert_pictures(struct picture_file *pictures, int count,
		     const struct import_settings *settings, struct rom_buffer *buffer, FILE *notes,
		     struct problem *problem)
{
	struct job job = {
		.settings = settings,
		.notes = notes,
		.pictures = pictures,
		.picture_count = count,
		.mode = settings->fit,
		.sheet = settings->sheet.columns ? settings->sheet
						 : (struct sheet){.columns = 1, .rows = 1},
		.guess_sheet = !settings->sheet.columns && count == 1 &&
			       picture_file_is_still_png(pictures),
	};
	int frames = check_sizes(&job, problem) < 0 ? -EINVAL : count_frames(&job, problem);

	if (frames <= 0)
		return frames;
	job.images = calloc((size_t)frames, sizeof(*job.images));

	int result = job.images ? decode_all(&job, problem)
				: problem_set(problem, -ENOMEM, "out of memory");
	/* No frame is kept at full size, so finer pixels in a later one need a rerun. */
	if (result == 0 && job.fit_changed)
		result = decode_all(&job, problem);
	if (result == 0)
		result = finish(&job, buffer, problem);
	free(job.images);
	return result;
}

int convert_wall(struct picture_file *picture, const struct import_settings *settings,
		 struct rgba_image *image, FILE *notes, struct problem *problem)
{
	struct job job = {
		.settings = settings,
		.notes = notes,
		/* The view scales a wall's pixels unevenly anyway. */
		.mode = settings->fit == FIT_PAD ? FIT_CONTAIN : settings->fit,
		.is_wall = true,
		.images = image,
	};

	picture->frames = 1;

	int result = picture_file_decode(picture, keep_frame, &job, problem);
	if (result == 0) {
		note_fit(&job, picture->width, picture->height);
		fill_background(&job);
	}
	return result;
}
