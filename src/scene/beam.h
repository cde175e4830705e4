/* The beam view: a copy of the chip on show, run as slowly as the learner likes. */
#pragma once

#include <jansson.h>

#include "control/beam_command.h"
#include "video/views/beam_view.h"

/* Where the beam is to be. */
struct beam_time {
	int64_t clocks; /* as the probe counts them */
	uint64_t owed;  /* time that was too short for a clock, in billionths of one */
};

/* All zero is off, and needs beam_restart() before anything else. It allocates nothing. */
struct beam {
	const struct chip *chip;
	bool on, paused;
	uint32_t speed;        /* clocks a second; 0 follows the guided pace */
	struct beam_time time; /* commands move it at once, and beam_advance() brings the probe */
	bool started, was_moving, changed;
	struct probe probe;
	struct beam_view view;
};

/* Returns 0, or -EINVAL if the command names a place that is not in this chip's frame. */
int beam_check(const struct chip *chip, const struct beam_command *command,
	       struct problem *problem);

/*
 * Takes a command that beam_check() accepts. Switching it on starts at the top of a frame, at a
 * guided pace that slows down and speeds up.
 */
void beam_take(struct beam *beam, const struct beam_command *command);

/* Also forgets any pause or speed. */
void beam_switch_off(struct beam *beam);

/* Call after a new scene or a reset, so that the next beam_advance() takes a fresh copy. */
void beam_restart(struct beam *beam, const struct chip *chip);

/*
 * Runs the copy for this much real time, or by the steps asked for. Returns
 * whether beam_draw() would draw something new.
 */
bool beam_advance(struct beam *beam, const struct beam_subject *subject, uint64_t elapsed_ns);

/* How many calls of that, each `elapsed_ns` after the last, go round one frame; `most` if more. */
uint64_t beam_advances_in_frame(const struct beam *beam, uint64_t elapsed_ns, uint64_t most);

/* Whether it is on and not paused. */
bool beam_is_moving(const struct beam *beam);

/*
 * Brings a 640x480 drawing up to date; `afresh` if it holds anything but what the last call left.
 * The beam must have advanced once.
 */
void beam_draw(struct beam *beam, struct drawing *drawing, struct font *font, bool afresh);

/* Returns a new object for `status`: on, paused, speed, and the beam's position. */
json_t *beam_report(const struct beam *beam);
