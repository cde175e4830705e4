/* Stands in for the window output in a build without SDL. */
#include <errno.h>

#include "display/output.h"

static int window_open(void *self, struct problem *problem)
{
	return problem_set(problem, -ENOTSUP,
			   "this beamd was built without the window output; use --output terminal, "
			   "or build it with libsdl2-dev installed and -Dwindow=enabled");
}

const struct backend window_backend = {.size = sizeof(struct output), .open = window_open};
