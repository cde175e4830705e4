/* Device files, which cards and framebuffers find and fail to open in the same ways. */
#pragma once

#include <glob.h>

#include "display/backend.h"

/* Lists the files /dev/STEM0, /dev/STEM1 and so on, perhaps none. End with globfree(). */
void nodes_list(const struct display_host *host, const char *stem, glob_t *nodes);

/* Says why open() failed with the negative errno `error`. Returns false if the device is gone. */
bool node_explain(const char *path, int error, struct problem *problem);
