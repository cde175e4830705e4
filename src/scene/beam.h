/* The beam view: a copy of the chip on show, run as slowly as the learner likes. */
#pragma once

#include <jansson.h>

#include "control/beam_command.h"
#include "video/views/beam_view.h"

/* All zero is off. It allocates nothing. */
struct beam {
	bool on, paused;
	uint32_t speed; /* clocks a second; 0 follows the guided pace */
	uint64_t owed;  /* time that was too short for a clock, in billionths of one */
	struct {
		uint64_t clocks, lines, frames;
	} steps; /* asked for, and not yet taken */
	bool started, was_moving, changed;
	struct probe probe;
	struct beam_view view;
};

/* Switching it on starts at the top of a frame, at a guided pace that slows down and speeds up. */
void beam_take(struct beam *beam, const struct beam_command *command);

/* Also forgets any pause or speed. */
void beam_switch_off(struct beam *beam);

/* Call when the scene has changed or the chip was reset, to take a fresh copy at the next
 * beam_advance(). */
void beam_restart(struct beam *beam);

/*
 * Runs the copy for this much real time, or by the steps asked for. Returns
 * whether beam_draw() would draw something new.
 */
bool beam_advance(struct beam *beam, const struct beam_subject *subject, uint64_t elapsed_ns);

/* Whether it is on and not paused. */
bool beam_is_moving(const struct beam *beam);

/*
 * Brings a 640x480 drawing up to date; `afresh` if it holds anything but what the last call left.
 * The beam must have advanced once.
 */
void beam_draw(struct beam *beam, struct drawing *drawing, struct font *font, bool afresh);

/* Returns a new object for `status`: on, paused, speed, and the beam's position. */
json_t *beam_report(const struct beam *beam);
