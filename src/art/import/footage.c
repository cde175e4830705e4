#include "art/import/footage.h"

#include <errno.h>

#include "chips/nyancat/nyancat.h"

struct cutter {
	const struct footage *footage;
	const struct frame_sink *sink;
	int frames_left;
};

/* Twice as long as wide is a common shape for one picture too, unless it is the chip's size. */
static void find_strip(struct footage *footage, const struct survey *survey)
{
	int side = int_min(survey->width, survey->height);
	int length = int_max(survey->width, survey->height);

	if (length % side == 0 && side >= 8 && (length / side > 2 || side == NYANCAT_CELLS)) {
		footage->columns = survey->width / side;
		footage->rows = survey->height / side;
	}
}

static int add_source(struct footage *footage, const struct source *source, struct problem *problem)
{
	const struct survey *survey = &source->survey, *first = &footage->sources->survey;

	if (survey->width != first->width || survey->height != first->height)
		return problem_set(problem, -EINVAL,
				   "%s is %dx%d, but %s is %dx%d; make them one size", source->path,
				   survey->width, survey->height, footage->sources->path,
				   first->width, first->height);
	if (survey->width % footage->columns != 0 || survey->height % footage->rows != 0)
		return problem_set(
			problem, -EINVAL,
			"%s is %dx%d, which does not divide into %d columns and %d rows; "
			"--sheet counts frames, not pixels",
			source->path, survey->width, survey->height, footage->columns,
			footage->rows);
	footage->frames += survey->frames * footage->columns * footage->rows;
	if (footage->frames > NYANCAT_IMAGES_MAX)
		return problem_set(problem, -EFBIG,
				   "%s: more than the limit of %d frames; shorten it", source->path,
				   NYANCAT_IMAGES_MAX);
	return 0;
}

int footage_plan(struct footage *footage, const struct source *sources, int count, int columns,
		 int rows, struct problem *problem)
{
	uint64_t pixels = 0;

	*footage = (struct footage){
		.sources = sources,
		.source_count = count,
		.columns = int_max(columns, 1),
		.rows = int_max(rows, 1),
	};
	if (columns == 0 && count == 1 && sources->decoder == &png_decoder)
		find_strip(footage, &sources->survey);
	footage->width = sources->survey.width / footage->columns;
	footage->height = sources->survey.height / footage->rows;
	for (int i = 0; i < count; i++) {
		int result = add_source(footage, &sources[i], problem);

		if (result < 0)
			return result;
		pixels += sources[i].survey.pixels;
	}
	if (pixels > FOOTAGE_MEGAPIXELS_MAX * UINT64_C(1000000))
		return problem_set(
			problem, -EFBIG,
			"%d frames of %dx%d are more than the limit of %d million pixels; "
			"scale them down first",
			footage->frames, footage->width, footage->height, FOOTAGE_MEGAPIXELS_MAX);
	return 0;
}

static bool cut(void *user, const struct bitmap *sheet, int delay_ms)
{
	struct cutter *cutter = user;
	const struct footage *footage = cutter->footage;

	for (int i = 0; i < footage->columns * footage->rows && cutter->frames_left > 0; i++) {
		size_t top = (size_t)(i / footage->columns) * (size_t)footage->height;
		size_t left = (size_t)(i % footage->columns) * (size_t)footage->width;
		struct bitmap frame = {sheet->pixels + top * sheet->pitch + left, sheet->pitch,
				       footage->width, footage->height};

		cutter->frames_left--;
		if (!cutter->sink->take(cutter->sink->user, &frame, delay_ms))
			cutter->frames_left = 0;
	}
	return cutter->frames_left > 0;
}

int footage_play(const struct footage *footage, const struct frame_sink *sink,
		 struct problem *problem)
{
	struct cutter cutter = {footage, sink, footage->frames};
	int result = 0;

	for (int i = 0; i < footage->source_count && cutter.frames_left > 0 && result == 0; i++)
		result = source_decode(&footage->sources[i], &(struct frame_sink){cut, &cutter},
				       problem);
	return result;
}
