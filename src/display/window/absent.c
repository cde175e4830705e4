/* Stands in for the window output in a build without SDL. */
#include <errno.h>

#include "display/backend.h"

static int window_open(struct display_host *host, void **self, struct problem *problem)
{
	return problem_set(problem, -ENOTSUP,
			   "this beamd was built without the window output; use --output terminal, "
			   "or build it with libsdl2-dev installed and -Dwindow=enabled");
}

const struct backend window_backend = {.open = window_open};
