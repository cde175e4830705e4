#include "control/socket_path.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable(const char *name, const char *fallback)
{
	const char *value = getenv(name);

	return value && value[0] ? value : fallback;
}

const char *socket_path_chosen(const char *option)
{
	return option && option[0] ? option : variable("BEAMD_SOCKET", NULL);
}

int socket_path_address(const char *path, struct sockaddr_un *address, struct problem *problem)
{
	size_t length = strlen(path);

	if (length >= sizeof(address->sun_path))
		return problem_set(problem, -ENAMETOOLONG,
				   "a socket's path may have %zu bytes; choose one shorter than %s",
				   sizeof(address->sun_path) - 1, path);
	*address = (struct sockaddr_un){.sun_family = AF_UNIX};
	memcpy(address->sun_path, path, length);
	return 0;
}

static int check_private(const char *folder, struct problem *problem)
{
	struct stat facts;

	if (lstat(folder, &facts) < 0)
		return problem_set(problem, -errno, "cannot use %s: %s", folder, strerror(errno));
	if (!S_ISDIR(facts.st_mode) || facts.st_uid != geteuid() || (facts.st_mode & 022))
		return problem_set(
			problem, -EPERM,
			"%s is not a folder that only you can write; remove it, or choose "
			"a socket with --socket",
			folder);
	return 0;
}

int socket_path_of_user(enum socket_place place, bool make_folder, struct sockaddr_un *address,
			struct problem *problem)
{
	const char *runtime = variable("XDG_RUNTIME_DIR", NULL);
	char folder[PATH_MAX], path[PATH_MAX + 16];

	if (place == SOCKET_PLACE_TEMPORARY)
		snprintf(folder, sizeof(folder), "%s/beamd-%u", variable("TMPDIR", "/tmp"),
			 (unsigned)geteuid());
	/* After su or sudo -E it is someone else's, and our folder would be in their way. */
	else if (runtime && check_private(runtime, problem) == 0)
		snprintf(folder, sizeof(folder), "%s/beamd", runtime);
	else
		return problem_set(problem, -ENOENT, "XDG_RUNTIME_DIR is not a folder of yours");

	if (make_folder && mkdir(folder, 0700) < 0 && errno != EEXIST)
		return problem_set(problem, -errno,
				   "cannot make %s: %s; choose a socket with --socket", folder,
				   strerror(errno));
	int error = check_private(folder, problem);
	snprintf(path, sizeof(path), "%s/control", folder);
	return error < 0 ? error : socket_path_address(path, address, problem);
}
