/*
 * No system call replaces two files at once, so a writer goes in steps:
 *
 *   1. write FIRST.new whole      4. rename FIRST.new to FIRST
 *   2. write SECOND.new whole     5. rename SECOND.new to SECOND
 *   3. remove SECOND
 *
 * Step 2 is the commit. From then on our reader takes each .new file in place of the plain one, and
 * if the power fails the next writer finishes the job. Step 3 makes sure that a reader that knows
 * none of this, such as the Verilog, can never pair a new file with an old one.
 */
#include "art/file_pair.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/new_file.h"

static int fail(const char *verb, const char *path, struct problem *problem)
{
	return problem_set(problem, -errno, "cannot %s %s: %s", verb, path, strerror(errno));
}

static bool has_file(const char *folder, const char *name, const char *ending)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s%s", folder, name, ending);
	return access(path, F_OK) == 0;
}

bool file_pair_exists(const struct pair_file pair[2], const char *folder)
{
	return has_file(folder, pair[1].name, ".new") || has_file(folder, pair[0].name, "");
}

static int load(struct scanner *scanner, const char *folder, const char *name, const char *ending,
		struct problem *problem)
{
	char path[PATH_MAX];

	scanner_close(scanner);
	if (snprintf(path, sizeof(path), "%s/%s%s", folder, name, ending) >= PATH_MAX)
		return problem_set(problem, -ENAMETOOLONG, "the folder's name is too long");
	return scanner_open(scanner, path, problem);
}

/* The second file is loaded first. If it is still in place afterwards, the two match. */
static int load_pair(const struct pair_file pair[2], const char *folder, struct scanner files[2],
		     struct problem *problem)
{
	int result = load(&files[1], folder, pair[1].name, ".new", problem);
	bool is_new = result == 0;

	if (result == -ENOENT)
		result = load(&files[1], folder, pair[1].name, "", problem);
	if (result < 0)
		return result;
	result = is_new ? load(&files[0], folder, pair[0].name, ".new", problem) : -ENOENT;
	if (result == -ENOENT)
		result = load(&files[0], folder, pair[0].name, "", problem);
	if (result == 0 && !scanner_is_current(&files[1]))
		result = problem_set(problem, -EAGAIN, "%s is being replaced", folder);
	return result;
}

int file_pair_read(const struct pair_file pair[2], const char *folder, void *contents,
		   struct problem *problem)
{
	struct scanner files[2] = {0};
	int result = -EAGAIN;

	/* Otherwise the message would name a .new file, which is seldom there. */
	if (access(folder, X_OK) < 0 && errno == EACCES)
		return fail("read", folder, problem);
	/* One writer can spoil two tries: at its steps 3 and 5. */
	for (int tries = 0; tries < 3 && result < 0; tries++)
		result = load_pair(pair, folder, files, problem);
	for (int i = 0; i < 2; i++) {
		if (result == 0)
			result = pair[i].read(&files[i], contents);
		scanner_close(&files[i]);
	}
	return result;
}

struct writer {
	const struct pair_file *pair;
	const char *folder;
	int fd; /* of the folder */
	char new_names[2][NAME_MAX + 1];
};

static int write_new(const struct writer *writer, int i, const void *contents,
		     struct problem *problem)
{
	struct new_file file;
	int result = new_file_open_public(&file, writer->fd, writer->folder, writer->new_names[i],
					  problem);

	if (result < 0)
		return result;
	writer->pair[i].write(file.stream, contents);
	return new_file_commit(&file, problem);
}

/* Steps 3 to 5, if a pair is committed. The syncs keep the steps in order on the disk. */
static bool put_in_place(const struct writer *writer)
{
	const struct pair_file *pair = writer->pair;
	int fd = writer->fd;
	struct stat status;

	if (fstatat(fd, writer->new_names[1], &status, AT_SYMLINK_NOFOLLOW) < 0)
		return errno == ENOENT;
	if (!S_ISREG(status.st_mode))
		return unlinkat(fd, writer->new_names[1], 0) == 0;
	return fsync(fd) == 0 && (unlinkat(fd, pair[1].name, 0) == 0 || errno == ENOENT) &&
	       (renameat(fd, writer->new_names[0], fd, pair[0].name) == 0 || errno == ENOENT) &&
	       fsync(fd) == 0 && renameat(fd, writer->new_names[1], fd, pair[1].name) == 0 &&
	       fsync(fd) == 0;
}

/* With the lock held, a temporary file can only be one that a crash left. */
static void remove_temporaries(const struct writer *writer)
{
	DIR *listing = fdopendir(openat(writer->fd, ".", O_RDONLY | O_CLOEXEC));

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (fnmatch("*.hex.new" NEW_FILE_TEMPORARY, entry->d_name, 0) == 0)
			unlinkat(writer->fd, entry->d_name, 0);
	closedir(listing);
}

static int replace_pair(const struct writer *writer, const void *contents, struct problem *problem)
{
	if (flock(writer->fd, LOCK_EX) < 0 || !put_in_place(writer))
		return fail("write in", writer->folder, problem);
	remove_temporaries(writer);

	int result = write_new(writer, 0, contents, problem);
	if (result == 0 && fsync(writer->fd) < 0)
		result = fail("write in", writer->folder, problem);
	if (result == 0)
		result = write_new(writer, 1, contents, problem);
	if (result < 0) {
		unlinkat(writer->fd, writer->new_names[0], 0);
		return result;
	}
	return put_in_place(writer) ? 0 : fail("rename the .new files in", writer->folder, problem);
}

int file_pair_write(const struct pair_file pair[2], const char *folder, const void *contents,
		    struct problem *problem)
{
	struct writer writer = {
		.pair = pair, .folder = folder, .fd = path_make_folder(folder, problem)};

	if (writer.fd < 0)
		return writer.fd;
	for (int i = 0; i < 2; i++)
		snprintf(writer.new_names[i], sizeof(writer.new_names[i]), "%s.new", pair[i].name);

	int result = replace_pair(&writer, contents, problem);
	close(writer.fd);
	return result;
}
