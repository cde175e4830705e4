#include "art/import/import.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "art/c_source.h"
#include "art/hex.h"
#include "art/hex_pair.h"
#include "art/import/pictures.h"
#include "art/import/timing.h"

static int count_kind(const struct source *sources, int count, enum source_kind kind)
{
	int found = 0;

	for (int i = 0; i < count; i++)
		found += sources[i].kind == kind;
	return found;
}

static bool is_named(const struct source *source, const char *name)
{
	return strcmp(basename(source->path), name) == 0;
}

/* In either order. Under other names than the usual, the frames are the larger file. */
static int read_two_hex_files(const struct source *pair, struct reel *reel, struct problem *problem)
{
	bool swapped = pair[0].size < pair[1].size;

	if (is_named(&pair[0], HEX_PAIR_FRAMES) || is_named(&pair[1], HEX_PAIR_FRAMES))
		swapped = !is_named(&pair[0], HEX_PAIR_FRAMES);

	const struct source *frames = &pair[swapped], *colours = &pair[!swapped];
	int result = hex_read_frames(frames->stream, frames->path, reel, problem);
	return result < 0 ? result
			  : hex_read_colours(colours->stream, colours->path, reel, problem);
}

/* One file of a pair stands for its folder. */
static int read_one_hex_file(const struct source *source, struct reel *reel,
			     struct problem *problem)
{
	int length = (int)(basename(source->path) - source->path);
	char folder[PATH_MAX] = ".";

	if (!is_named(source, HEX_PAIR_FRAMES) && !is_named(source, HEX_PAIR_COLOURS))
		return problem_set(problem, -EINVAL,
				   "%s is half of a pair; name both the frames and the colours",
				   source->path);
	if (length > 0)
		snprintf(folder, sizeof(folder), "%.*s", int_max(length - 1, 1), source->path);
	return hex_pair_read(folder, reel, problem);
}

static int read_rom(const struct source *sources, int count, struct reel *reel,
		    struct problem *problem)
{
	if (count == 2 && count_kind(sources, count, SOURCE_HEX) == 2)
		return read_two_hex_files(sources, reel, problem);
	if (count > 1)
		return problem_set(problem, -EINVAL,
				   "these files don't go together; name pictures only, one "
				   "animation.c, or one pair of hex files");
	if (sources->kind == SOURCE_C)
		return c_source_read(sources->stream, sources->path, reel, problem);
	if (sources->kind == SOURCE_HEX)
		return read_one_hex_file(sources, reel, problem);
	return hex_pair_read(sources->path, reel, problem);
}

static int read_sources(const struct source *sources, int count,
			const struct import_settings *settings, struct reel *reel, FILE *notes,
			struct problem *problem)
{
	if (count_kind(sources, count, SOURCE_PICTURE) == count)
		return pictures_import(sources, count, settings, reel, notes, problem);

	int result = read_rom(sources, count, reel, problem);
	if (result == 0)
		fputs("Kept the cells and colours as they are.\n", notes);
	return result;
}

static void retime(const struct import_settings *settings, struct reel *reel, FILE *notes)
{
	if (settings->frames && settings->frames != reel->rom.image_count) {
		fprintf(notes, "%s frames to make %d of %d.\n",
			settings->frames > reel->rom.image_count ? "Repeated" : "Dropped",
			settings->frames, reel->rom.image_count);
		timing_resample(reel, settings->frames);
	}
	if (settings->frame_ms)
		reel->rom.image_ms = settings->frame_ms;
}

int import_files(char *const *paths, int count, const struct import_settings *settings,
		 struct reel *reel, FILE *notes, struct problem *problem)
{
	struct source sources[NYANCAT_IMAGES_MAX];
	int opened = 0, result = 0;

	if (count < 1 || count > NYANCAT_IMAGES_MAX)
		return problem_set(problem, -E2BIG, "%d files, but an animation has 1 to %d frames",
				   count, NYANCAT_IMAGES_MAX);
	for (; opened < count && result == 0; opened++)
		result = source_open(&sources[opened], paths[opened], problem);
	if (result == 0)
		result = read_sources(sources, count, settings, reel, notes, problem);
	if (result == 0)
		retime(settings, reel, notes);
	while (opened > 0)
		source_close(&sources[--opened]);
	return result;
}
