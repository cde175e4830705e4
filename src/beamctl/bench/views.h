/* The views that a benchmark draws. Each call returns 0 or a negative errno. */
#pragma once

#include "beamctl/bench/workload.h"

enum {
	VIEWS_MAX = 100000,
	VIEWS_FILE_MIB_MAX = 16,
};

/* Frames of one walk of the tour. */
int views_from_tour(struct views *views, size_t count, int frames_apart, uint64_t seed,
		    struct problem *problem);

/* Rows of pov, sky, floor, leak and debug, as in the recordings. Later columns are ignored. */
int views_read(struct views *views, const char *path, struct problem *problem);
