#include "beamctl/doctor/programs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "base/util.h"

static void read_last_line(int fd, char *line, size_t size)
{
	FILE *stream = fdopen(fd, "r");

	line[0] = '\0';
	if (!stream)
		return;
	while (fgets(line, (int)size, stream))
		continue;
	line[strcspn(line, "\n")] = '\0';
	fclose(stream);
}

int program_run(const char *const *argv, char *line, size_t size)
{
	posix_spawn_file_actions_t actions;
	int ends[2], status;
	pid_t child;

	line[0] = '\0';
	if (pipe2(ends, O_CLOEXEC) < 0)
		return -errno;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);

	int error = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	read_last_line(ends[0], line, size);
	if (error)
		return -error;
	return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status)
									: -EINTR;
}

static bool has_open(int pid, const char *device)
{
	char path[PATH_MAX];
	bool found = false;

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);

	DIR *fds = opendir(path);
	if (!fds)
		return false;
	/* By name, because stat() on another's file can hang on a dead network mount. */
	for (const struct dirent *fd; !found && (fd = readdir(fds));) {
		ssize_t length = readlinkat(dirfd(fds), fd->d_name, path, sizeof(path));

		found = length == (ssize_t)strlen(device) &&
			memcmp(path, device, strlen(device)) == 0;
	}
	closedir(fds);
	return found;
}

static void add_holder(struct holders *holders, int pid)
{
	/* logind opens a desktop's card for it, and leaves a copy with systemd. */
	static const char *const expected[] = {"beamd", "systemd", "systemd-logind"};
	size_t used = strlen(holders->names);
	char path[32], name[32];

	snprintf(path, sizeof(path), "/proc/%d/comm", pid);
	read_last_line(open(path, O_RDONLY | O_CLOEXEC), name, sizeof(name));
	if (name[0] && text_find_name(name, expected, COUNT_OF(expected)) < 0)
		snprintf(holders->names + used, sizeof(holders->names) - used, "%s%s (pid %d)",
			 holders->count++ ? ", " : "", name, pid);
}

struct holders program_find_holders(const char *device)
{
	struct holders holders = {0};
	DIR *processes = opendir("/proc");
	long long pid;

	if (!processes)
		return holders;
	for (const struct dirent *entry; (entry = readdir(processes));)
		if (text_to_integer(entry->d_name, 1, INT_MAX, &pid) && has_open((int)pid, device))
			add_holder(&holders, (int)pid);
	closedir(processes);
	return holders;
}
