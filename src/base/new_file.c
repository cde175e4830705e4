#include "base/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_write(const char *path, int error, struct problem *problem)
{
	return problem_set(problem, -error, "cannot write %s: %s", path, strerror(error));
}

static mode_t default_mode(void)
{
	mode_t mask = umask(077);

	umask(mask);
	return 0666 & ~mask;
}

static FILE *open_draft(struct new_file *file, mode_t mode)
{
	snprintf(file->draft_path, sizeof(file->draft_path), "%s.part-XXXXXX", file->path);

	int fd = mkostemp(file->draft_path, O_CLOEXEC);
	if (fd < 0)
		return NULL;
	/* FAT has no modes and may refuse; the file is still good. */
	(void)fchmod(fd, mode);

	FILE *stream = fdopen(fd, "w");
	if (!stream) {
		close(fd);
		unlink(file->draft_path);
	}
	return stream;
}

int new_file_open(struct new_file *file, const char *path, struct problem *problem)
{
	struct stat old;
	bool exists = stat(path, &old) == 0;

	file->draft_path[0] = '\0';
	if (strlen(path) >= sizeof(file->path))
		return cannot_write("a file", ENAMETOOLONG, problem);
	/* Replace what a link points to, and keep the link. */
	if (!realpath(path, file->path))
		snprintf(file->path, sizeof(file->path), "%s", path);
	if (exists && !S_ISREG(old.st_mode))
		file->stream = fopen(path, "we");
	else
		file->stream = open_draft(file, exists ? old.st_mode & 0777 : default_mode());
	return file->stream ? 0 : cannot_write(path, errno, problem);
}

static int flush_and_close(struct new_file *file)
{
	int error = 0;

	/* Without fsync, a power cut after the rename can leave an empty file for the old one. */
	if (fflush(file->stream) != 0 || ferror(file->stream) ||
	    (file->draft_path[0] && fsync(fileno(file->stream)) < 0))
		error = errno ? errno : EIO;
	if (fclose(file->stream) != 0 && !error)
		error = errno;
	return error;
}

int new_file_commit(struct new_file *file, struct problem *problem)
{
	int error = flush_and_close(file);

	if (file->draft_path[0]) {
		if (!error && rename(file->draft_path, file->path) < 0)
			error = errno;
		if (error)
			unlink(file->draft_path);
	}
	return error ? cannot_write(file->path, error, problem) : 0;
}

void new_file_discard(struct new_file *file)
{
	fclose(file->stream);
	if (file->draft_path[0])
		unlink(file->draft_path);
}
