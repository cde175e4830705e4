/* The output that shows nothing. */
#include "display/backend.h"

static int none_open(struct display_host *host, void **self, struct problem *problem)
{
	*self = NULL;
	return 0;
}

static void none_close(void *self)
{
}

static void none_look(void *self, bool routine, struct finding *finding)
{
	finding->presence = PRESENCE_OFF;
	problem_set(&finding->detail, 0, "the output is none");
}

const struct backend none_backend = {.open = none_open, .close = none_close, .look = none_look};
