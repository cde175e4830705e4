/* The one place where the parts meet. */
#pragma once

#include "control/server.h"
#include "frame_loop.h"
#include "input/hands/hands.h"
#include "kiosk.h"
#include "options.h"

struct daemon {
	const struct options *options; /* borrowed */
	sd_event *loop;
	struct config config;
	struct server *server;
	/* Each is rebuilt when a reload changes its settings, and is NULL meanwhile. */
	struct display *display;
	struct hands *hands;
	struct spi_in *spi_in;
	struct link *link;
	bool covers_console;
	struct frame_loop frames;
	struct kiosk kiosk;
};

/* Runs until stopped. Set only `options`, `config` and `kiosk`. Returns 0 or a negative errno. */
int daemon_run(struct daemon *daemon, struct problem *problem);

/* Where all commands go. */
struct command_sink daemon_sink(struct daemon *daemon);
