/*
 * No system call replaces two files at once, so a writer goes in steps:
 *
 *   1. write FRAMES.new whole     4. rename FRAMES.new to FRAMES
 *   2. write COLOURS.new whole    5. rename COLOURS.new to COLOURS
 *   3. remove COLOURS
 *
 * Step 2 is the commit. From then on our reader takes each .new file in place of the plain one, and
 * if the power fails the next writer finishes the job. Step 3 makes sure that a reader that knows
 * none of this, such as the Verilog, can never pair new frames with old colours.
 */
#include "art/hex_pair.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "art/hex.h"
#include "base/new_file.h"

#define NEW_FRAMES HEX_PAIR_FRAMES ".new"
#define NEW_COLOURS HEX_PAIR_COLOURS ".new"

struct half {
	FILE *stream;
	char path[PATH_MAX];
	struct stat status;
};

static int fail(const char *verb, const char *path, struct problem *problem)
{
	int error = errno;

	return problem_set(problem, -error, "cannot %s %s: %s", verb, path, strerror(error));
}

static int join(char path[PATH_MAX], const char *folder, const char *name, struct problem *problem)
{
	if (snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX)
		return 0;
	return problem_set(problem, -ENAMETOOLONG, "the folder's name is too long");
}

static int open_half(struct half *half, const char *folder, const char *name,
		     struct problem *problem)
{
	if (join(half->path, folder, name, problem) < 0)
		return -ENAMETOOLONG;

	/* Opening a pipe would otherwise wait, and stop the exhibit. */
	int fd = open(half->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return fail("read", half->path, problem);
	if (fstat(fd, &half->status) == 0 && S_ISREG(half->status.st_mode))
		half->stream = fdopen(fd, "r");
	if (half->stream)
		return 0;
	close(fd);
	return problem_set(problem, -EINVAL, "cannot read %s: not a plain file", half->path);
}

static void close_half(struct half *half)
{
	if (half->stream)
		fclose(half->stream);
	half->stream = NULL;
}

static bool is_still_in_place(const struct half *half)
{
	struct stat now;

	return stat(half->path, &now) == 0 && now.st_ino == half->status.st_ino;
}

/* The colours go first. If they are still there once the frames are open, the two match. */
static int open_pair(const char *folder, struct half *frames, struct half *colours,
		     struct problem *problem)
{
	int result = open_half(colours, folder, NEW_COLOURS, problem);

	if (result == 0)
		result = open_half(frames, folder, NEW_FRAMES, problem);
	else if (result == -ENOENT)
		result = open_half(colours, folder, HEX_PAIR_COLOURS, problem);
	if (colours->stream && !frames->stream && (result == 0 || result == -ENOENT))
		result = open_half(frames, folder, HEX_PAIR_FRAMES, problem);
	if (result == 0 && !is_still_in_place(colours))
		result = problem_set(problem, -EAGAIN, "%s is being replaced", folder);
	if (result < 0) {
		close_half(frames);
		close_half(colours);
	}
	return result;
}

int hex_pair_read(const char *folder, struct reel *reel, struct problem *problem)
{
	struct half frames = {0}, colours = {0};
	int result = -EAGAIN;

	/* Else the message would name the first file looked for, which is seldom there. */
	if (access(folder, X_OK) < 0 && errno == EACCES)
		return fail("read", folder, problem);
	/* One writer can spoil two tries: at its steps 3 and 5. */
	for (int tries = 0; tries < 3 && result < 0; tries++)
		result = open_pair(folder, &frames, &colours, problem);
	if (result == 0)
		result = hex_read_colours(colours.stream, colours.path, reel, problem);
	if (result == 0)
		result = hex_read_frames(frames.stream, frames.path, reel, problem);
	close_half(&frames);
	close_half(&colours);
	return result;
}

static int write_half(const char *folder, const char *name,
		      void (*print)(FILE *stream, const struct nyancat_rom *rom),
		      const struct nyancat_rom *rom, struct problem *problem)
{
	char path[PATH_MAX];
	struct new_file file;

	if (join(path, folder, name, problem) < 0)
		return -ENAMETOOLONG;

	int result = new_file_open(&file, path, problem);
	if (result < 0)
		return result;
	print(file.stream, rom);
	return new_file_commit(&file, problem);
}

/* Steps 3 to 5, if a pair is committed. The syncs keep the steps in order on the disk. */
static bool put_in_place(int folder)
{
	if (faccessat(folder, NEW_COLOURS, F_OK, 0) < 0)
		return errno == ENOENT;
	return fsync(folder) == 0 &&
	       (unlinkat(folder, HEX_PAIR_COLOURS, 0) == 0 || errno == ENOENT) &&
	       (renameat(folder, NEW_FRAMES, folder, HEX_PAIR_FRAMES) == 0 || errno == ENOENT) &&
	       fsync(folder) == 0 && renameat(folder, NEW_COLOURS, folder, HEX_PAIR_COLOURS) == 0 &&
	       fsync(folder) == 0;
}

/* With the lock held, a draft can only be one that a crash left. */
static void remove_drafts(const char *folder)
{
	DIR *listing = opendir(folder);

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (fnmatch("nyancat-*.hex.new.part-??????", entry->d_name, 0) == 0)
			unlinkat(dirfd(listing), entry->d_name, 0);
	closedir(listing);
}

static int replace_pair(int fd, const char *folder, const struct nyancat_rom *rom,
			struct problem *problem)
{
	if (flock(fd, LOCK_EX) < 0 || !put_in_place(fd))
		return fail("write in", folder, problem);
	remove_drafts(folder);

	int result = write_half(folder, NEW_FRAMES, hex_write_frames, rom, problem);
	if (result == 0 && fsync(fd) < 0)
		result = fail("write in", folder, problem);
	if (result == 0)
		result = write_half(folder, NEW_COLOURS, hex_write_colours, rom, problem);
	if (result < 0) {
		unlinkat(fd, NEW_FRAMES, 0);
		return result;
	}
	return put_in_place(fd) ? 0 : fail("rename the .new files in", folder, problem);
}

int hex_pair_write(const char *folder, const struct nyancat_rom *rom, struct problem *problem)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return fail("write in", folder, problem);

	int result = replace_pair(fd, folder, rom, problem);
	close(fd);
	return result;
}
