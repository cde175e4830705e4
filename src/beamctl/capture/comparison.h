/* A capture's frames against the emulation's: what differs, and what would explain it. */
#pragma once

#include "beamctl/capture/emulation.h"

enum {
	VARIANTS_MAX = 4
};

struct variant {
	const char *name;
	struct emulation emulation;
	long differing; /* pixels, in all frames */
	/* In the frames that differ: how often each emulated colour was captured as each colour. */
	long seen_as[VGA_COLOURS][VGA_COLOURS];
};

/* It is large, so allocate it. */
struct comparison {
	struct view_tracker tracker;
	int variant_count;
	struct variant variants[VARIANTS_MAX]; /* the first is the one that was asked for */
	long frames, differing_frames;
	long skipped; /* frames that differ for a reason that is no fault: see comparison_add() */
	bool has_sure_frame;

	/* The first frame that differs, or else the first. */
	struct {
		long number;
		char shows[100];
		bool is_guess, is_disturbed;
		struct canvas captured, emulated;
	} sample;
};

/* What a colour wire carries. A sound one is its own source, and not inverted. */
struct wire_state {
	int source; /* a wire, or COLOUR_WIRES for a steady 0 */
	bool inverted;
};

struct diagnosis {
	const struct variant *nearest;
	bool variants_agree; /* in these frames, so they don't tell one from another */
	long unexplained;    /* pixels that differ from it even with the wires' faults */
	struct wire_state wires[COLOUR_WIRES];
};

/* `comparison` must be all zero. It borrows `expected`. */
void comparison_init(struct comparison *comparison, const struct expectation *expected,
		     const struct wiring *wiring);
void comparison_add(struct comparison *comparison, const struct frame *frame);
struct diagnosis comparison_diagnose(const struct comparison *comparison);

/* The sample as captured, as emulated, and with what differs marked. */
int comparison_write_picture(const struct comparison *comparison, const char *path,
			     struct problem *problem);
