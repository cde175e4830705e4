/* One capture file, read from start to end: the reader, the survey and the monitor put together. */
#pragma once

#include "beamctl/capture/view.h"

enum {
	CAPTURE_BATCH = 1024
};

/* It is large, so allocate it. Anyone may read the fields. */
struct capture {
	struct reader reader;
	struct wiring wiring;
	struct survey survey;
	struct monitor monitor;
	const struct chip *chip;      /* that was expected, or has this mode; may be NULL */
	struct view_tracker *tracker; /* the caller's, to be given the inputs; may be NULL */
	bool order_is_assumed;        /* of the colour bits */
	int64_t start, end;

	struct change changes[CAPTURE_BATCH];
	int next, count;
	unsigned inputs;
	bool started, ended;
};

/*
 * `capture` must be all zero, and `pins` and `chip` may be NULL. Returns 0, -ENOENT if the user has
 * to name the pins, or another negative errno. Even on failure, close it.
 */
int capture_open(struct capture *capture, const char *path, const char *pins,
		 const struct chip *chip, struct problem *problem);
void capture_close(struct capture *capture);

/* Returns 1 when monitor.frame is the next whole frame, 0 at the end, or a negative errno. */
int capture_next_frame(struct capture *capture, struct problem *problem);
