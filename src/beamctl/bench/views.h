/* The views that a benchmark draws. Each call returns 0 or a negative errno. */
#pragma once

#include "beamctl/bench/workload.h"

enum {
	VIEWS_MAX = 100000,
	VIEWS_FILE_MIB_MAX = 16,
};

/* Consecutive frames of the tour if `seconds_apart` is a frame's time, else samples of it. */
int views_from_tour(struct views *views, size_t count, double seconds_apart,
		    struct problem *problem);

/* Rows of pov, sky, floor, leak and debug, as in the recordings. Later columns are ignored. */
int views_read(struct views *views, const char *path, struct problem *problem);
