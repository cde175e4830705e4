#include "beamctl/doctor/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "base/text_file.h"
#include "base/util.h"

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

	FILE *output = fdopen(ends[0], "r");
	while (output && fgets(line, (int)size, output))
		line[strcspn(line, "\n")] = '\0';
	if (output)
		fclose(output);
	if (error)
		return -error;
	return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status)
									: -EINTR;
}

static void add_holder(struct holders *holders, int pid)
{
	/* logind opens a desktop's card for it, and leaves a copy with systemd. */
	static const char *const expected[] = {"beamd", "systemd", "systemd-logind"};
	size_t used = strlen(holders->names);
	char path[32], name[32] = "";

	snprintf(path, sizeof(path), "/proc/%d/comm", pid);
	small_file_read(path, name, sizeof(name) - 1);
	name[strcspn(name, "\n")] = '\0';
	if (name[0] && text_find_name(name, expected, COUNT_OF(expected)) < 0)
		snprintf(holders->names + used, sizeof(holders->names) - used, "%s%s (pid %d)",
			 holders->count++ ? ", " : "", name, pid);
}

struct holders program_find_holders(const char *device)
{
	struct holders holders = {0};
	glob_t links = {0};
	int last_pid = 0;

	/* By name, because stat() on another's file can hang on a dead network mount. */
	glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links);
	for (size_t i = 0; i < links.gl_pathc; i++) {
		int pid = (int)strtol(links.gl_pathv[i] + strlen("/proc/"), NULL, 10);
		char target[64] = "";

		if (pid != last_pid &&
		    readlink(links.gl_pathv[i], target, sizeof(target) - 1) > 0 &&
		    strcmp(target, device) == 0)
			add_holder(&holders, last_pid = pid);
	}
	globfree(&links);
	return holders;
}
