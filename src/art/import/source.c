#include "art/import/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

static int name_the_file(const struct source *source, int result, struct problem *problem)
{
	return result < 0 ? problem_set(problem, result, "%s: %s", source->path, problem->text) : 0;
}

static int survey_picture(struct source *source, const struct decoder *decoder,
			  struct problem *problem)
{
	const struct survey *survey = &source->survey;
	int result = decoder->survey(source->stream, &source->survey, problem);

	source->kind = SOURCE_PICTURE;
	source->decoder = decoder;
	if (result < 0)
		return result;
	if (survey->width > DECODER_SIDE_MAX || survey->height > DECODER_SIDE_MAX ||
	    survey->width * survey->height > DECODER_PIXELS_MAX)
		return problem_set(
			problem, -EFBIG,
			"%dx%d is too large: the limits are %d pixels a side, and as many "
			"in all as 4096x4096; scale it down first",
			survey->width, survey->height, DECODER_SIDE_MAX);
	return survey->pixels > 0 ? 0 : problem_set(problem, -EINVAL, "there is no picture in it");
}

/* Pictures are known by their first bytes, as downloads are often misnamed; text by its name. */
static int identify(struct source *source, struct problem *problem)
{
	static const char *const endings[] = {".hex", ".c", ".h"};
	const char *ending = strrchr(source->path, '.');
	int found = ending ? text_find_name(ending, endings, COUNT_OF(endings)) : -1;
	char magic[4] = {0};

	if (fread(magic, 1, sizeof(magic), source->stream) == 0)
		return problem_set(problem, -EINVAL, "the file is empty");
	rewind(source->stream);
	if (memcmp(magic, "GIF8", 4) == 0)
		return survey_picture(source, &gif_decoder, problem);
	if (memcmp(magic, "\x89PNG", 4) == 0)
		return survey_picture(source, &png_decoder, problem);
	if (found < 0)
		return problem_set(
			problem, -EINVAL,
			"not a GIF or a PNG inside, and not named .c or .hex; save other "
			"pictures as PNG first");
	source->kind = found == 0 ? SOURCE_HEX : SOURCE_C;
	return 0;
}

static int open_path(struct source *source, struct problem *problem)
{
	struct stat status;

	if (stat(source->path, &status) < 0)
		return problem_set(problem, -errno, "%s", strerror(errno));
	source->size = status.st_size;
	if (S_ISDIR(status.st_mode))
		return 0;
	if (!S_ISREG(status.st_mode))
		return problem_set(problem, -EINVAL, "not a plain file; save it as one first");
	if (status.st_size > (off_t)SOURCE_MIB_MAX << 20)
		return problem_set(problem, -EFBIG, "larger than the limit of %d MiB",
				   SOURCE_MIB_MAX);
	source->stream = fopen(source->path, "re");
	if (!source->stream)
		return problem_set(problem, -errno, "%s", strerror(errno));
	return identify(source, problem);
}

int source_open(struct source *source, const char *path, struct problem *problem)
{
	*source = (struct source){.path = path, .kind = SOURCE_FOLDER};
	return name_the_file(source, open_path(source, problem), problem);
}

void source_close(struct source *source)
{
	if (source->stream)
		fclose(source->stream);
}

int source_decode(const struct source *source, const struct frame_sink *sink,
		  struct problem *problem)
{
	int result = source->decoder->decode(source->stream, &source->survey, sink, problem);

	return name_the_file(source, result, problem);
}
