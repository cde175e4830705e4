#include "display/nodes.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void nodes_list(const struct display_host *host, const char *stem, glob_t *nodes)
{
	char pattern[PATH_MAX];

	*nodes = (glob_t){0};
	snprintf(pattern, sizeof(pattern), "%s/dev/%s[0-9]*", host->root, stem);
	glob(pattern, 0, NULL, nodes);
}

bool node_explain(const char *path, int error, struct problem *problem)
{
	if (error == -ENOENT || error == -ENODEV || error == -ENXIO)
		return false;
	if (error == -EACCES)
		problem_set(problem, error,
			    "no permission to open %s; add this user to the group video", path);
	else if (error == -EPERM)
		problem_set(problem, error,
			    "a device policy forbids %s; check the service's DeviceAllow=, and "
			    "restart it",
			    path);
	else
		problem_set(problem, error, "cannot open %s: %s", path, strerror(-error));
	return true;
}
