/* The parts that face hardware: starting, stopping and rebuilding them, and what passes between. */
#pragma once

#include "config.h"
#include "frame_loop.h"
#include "input/controls/controls.h"
#include "screen_layout.h"

/* Set the first five, and leave the rest zero. */
struct devices {
	sd_event *loop;
	const struct config *config;
	struct frame_loop *frames; /* which takes their commands */
	uint64_t started_ns;
	struct screen_layout screen;

	/* Each is rebuilt when a reload changes its settings, and is NULL meanwhile. */
	struct display *display;
	struct controls *controls;
	struct spi_in *spi_in;
	struct wired *wired;
	struct board *board;
	const struct vga_timing *timing; /* as the display was last told */
	bool covers_console;
	struct controls_present present;
};

/* Starts each that is not running. After an error, stop those that it tried to start. */
int devices_start(struct devices *devices, struct problem *problem);

/* Stops those whose settings differ in `next`, or all if that is NULL. */
void devices_stop(struct devices *devices, const struct config *next);

/* As struct frame_loop_host's show() and frame_ran(). */
enum display_show_result devices_show(struct devices *devices, struct kiosk *kiosk);
void devices_follow(struct devices *devices, const struct kiosk *kiosk);

/* Returns a new object for `status`. */
json_t *devices_report(const struct devices *devices);
