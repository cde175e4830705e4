#include "base/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Releases all but the stream. After an error it also removes the temporary, and explains. */
static int finish(struct new_file *file, int error, struct problem *problem)
{
	if (error && file->temporary[0])
		unlinkat(file->entry.folder, file->temporary, 0);
	close(file->entry.folder);
	file->stream = NULL;
	return error ? problem_set(problem, -error, "cannot write %s: %s", file->path,
				   strerror(error))
		     : 0;
}

/* With a `mode` of 0, the umask decides. O_EXCL follows no link. Returns an fd, or -1. */
static int create_temporary(struct new_file *file, mode_t mode)
{
	char name[sizeof(file->temporary)];
	int fd = -1;

	errno = EEXIST;
	for (int tries = 0; fd < 0 && errno == EEXIST && tries < 100; tries++) {
		snprintf(name, sizeof(name), "%.200s.part-%06x", file->entry.name,
			 (unsigned)(getpid() + tries) & 0xffffff);
		fd = openat(file->entry.folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			    mode ? mode : 0666);
	}
	if (fd < 0)
		return -1;
	memcpy(file->temporary, name, sizeof(name));
	/* FAT has no modes and may refuse; the file is still good. */
	if (mode)
		(void)fchmod(fd, mode);
	return fd;
}

static int open_stream(struct new_file *file, int fd, struct problem *problem)
{
	file->stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (file->stream)
		return 0;

	int error = errno;
	if (fd >= 0)
		close(fd);
	return finish(file, error, problem);
}

int new_file_open(struct new_file *file, const char *path, struct problem *problem)
{
	const struct path_entry *entry = &file->entry;
	struct stat old;

	*file = (struct new_file){0};
	snprintf(file->path, sizeof(file->path), "%s", path);

	int result = path_find(path, &file->entry, problem);
	if (result < 0)
		return result;

	bool exists = fstatat(entry->folder, entry->name, &old, AT_SYMLINK_NOFOLLOW) == 0;
	int flags = O_WRONLY | O_CLOEXEC | (entry->is_magic_link ? O_TRUNC : O_NOFOLLOW);
	int fd = exists && !S_ISREG(old.st_mode)
			 ? openat(entry->folder, entry->name, flags)
			 : create_temporary(file, exists ? old.st_mode & 0777 : 0);
	return open_stream(file, fd, problem);
}

int new_file_open_public(struct new_file *file, int folder, const char *folder_path,
			 const char *name, struct problem *problem)
{
	*file = (struct new_file){.entry.folder = fcntl(folder, F_DUPFD_CLOEXEC, 0)};
	snprintf(file->path, sizeof(file->path), "%s/%s", folder_path, name);
	snprintf(file->entry.name, sizeof(file->entry.name), "%s", name);
	return open_stream(file, create_temporary(file, path_public_mode(folder)), problem);
}

int new_file_commit(struct new_file *file, struct problem *problem)
{
	int folder = file->entry.folder, error = 0;

	/* Without fsync, a power cut after the rename can leave an empty file for the old one. */
	if (fflush(file->stream) != 0 || ferror(file->stream) ||
	    (file->temporary[0] && fsync(fileno(file->stream)) < 0))
		error = errno ? errno : EIO;
	if (fclose(file->stream) != 0 && !error)
		error = errno;
	if (!error && file->temporary[0] &&
	    renameat(folder, file->temporary, folder, file->entry.name) < 0)
		error = errno;
	return finish(file, error, problem);
}

void new_file_discard(struct new_file *file)
{
	fclose(file->stream);
	finish(file, ECANCELED, &(struct problem){0});
}
