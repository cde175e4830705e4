#include "art/import/import.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "art/c_source.h"
#include "art/import/timing.h"

static bool matches(const char *path, const char *pattern)
{
	return fnmatch(pattern, path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_named(const char *path, const char *name)
{
	return strcmp(basename(path), name) == 0;
}

/* In either order. Under other names than the usual, the frames are the larger file. */
static int read_two_hex_files(char *const *paths, struct rom_buffer *buffer,
			      struct problem *problem)
{
	struct scanner files[2] = {0};
	int result = 0;

	for (int i = 0; i < 2 && result == 0; i++)
		result = scanner_open(&files[i], paths[i], problem);

	bool swapped = !is_named(paths[0], ANIMATION_FRAMES_FILE) &&
		       (is_named(paths[1], ANIMATION_FRAMES_FILE) || files[0].size < files[1].size);
	for (int i = 0; i < 2; i++) {
		if (result == 0)
			result = animation_files[i ^ swapped].read(&files[i], buffer);
		scanner_close(&files[i]);
	}
	return result;
}

/* One file of a pair stands for its folder. */
static int read_one_hex_file(const char *path, struct rom_buffer *buffer, struct problem *problem)
{
	int length = (int)(basename(path) - path);
	char folder[PATH_MAX] = ".";

	if (!is_named(path, ANIMATION_FRAMES_FILE) && !is_named(path, ANIMATION_COLOURS_FILE))
		return problem_set(problem, -EINVAL,
				   "%s is half of a pair; name both the frames and the colours",
				   path);
	if (length > 0)
		snprintf(folder, sizeof(folder), "%.*s", int_max(length - 1, 1), path);
	return file_pair_read(animation_files, folder, buffer, problem);
}

static int read_rom(char *const *paths, int count, struct rom_buffer *buffer,
		    struct problem *problem)
{
	if (count == 2 && matches(paths[0], "*.hex") && matches(paths[1], "*.hex"))
		return read_two_hex_files(paths, buffer, problem);
	if (count > 1)
		return problem_set(problem, -EINVAL,
				   "these files don't go together; name pictures only, one "
				   "animation.c, or one pair of hex files");
	if (is_folder(paths[0]))
		return file_pair_read(animation_files, paths[0], buffer, problem);
	return (matches(paths[0], "*.hex") ? read_one_hex_file : c_source_read)(paths[0], buffer,
										problem);
}

static int read_pictures(char *const *paths, int count, const struct import_settings *settings,
			 struct rom_buffer *buffer, FILE *notes, struct problem *problem)
{
	struct picture_file pictures[PICTURE_FRAMES_MAX];
	int opened = 0, result = 0;

	for (; opened < count && result == 0; opened++)
		result = picture_file_open(&pictures[opened], paths[opened], problem);
	if (result == 0)
		result = convert_pictures(pictures, count, settings, buffer, notes, problem);
	while (opened > 0)
		picture_file_close(&pictures[--opened]);
	return result;
}

static void retime(const struct import_settings *settings, struct rom_buffer *buffer, FILE *notes)
{
	struct timing timing = {.frames = buffer->rom.image_count};

	for (int frame = 0; frame < timing.frames; frame++)
		timing.delays_ms[frame] = buffer->rom.image_ms;
	timing_plan(&timing, settings->frames ? settings->frames : timing.frames,
		    settings->frame_ms, notes);
	buffer->rom.image_count =
		timing_drop_frames(&timing, buffer->images, sizeof(*buffer->images));
	timing_repeat_frames(&timing, buffer);
}

int import_files(char *const *paths, int count, const struct import_settings *settings,
		 struct rom_buffer *buffer, FILE *notes, struct problem *problem)
{
	if (count < 1 || count > PICTURE_FRAMES_MAX)
		return problem_set(problem, -E2BIG, "%d files, but an import takes 1 to %d frames",
				   count, PICTURE_FRAMES_MAX);

	bool all_pictures = true;
	for (int i = 0; i < count; i++)
		all_pictures &= !matches(paths[i], "*.@(hex|c|h)") && !is_folder(paths[i]);
	if (all_pictures)
		return read_pictures(paths, count, settings, buffer, notes, problem);

	int result = read_rom(paths, count, buffer, problem);
	if (result < 0)
		return result;
	fputs("Kept the cells and colours as they are.\n", notes);
	if (buffer->has_unset_words)
		fputs("The files leave some cells or colours unset, or x or z; took those as 0.\n",
		      notes);
	if (buffer->has_guessed_order)
		fputs("Found no array that lists the frames; they play by number, or as they "
		      "come.\n",
		      notes);
	retime(settings, buffer, notes);
	return 0;
}
