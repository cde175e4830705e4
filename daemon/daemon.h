/* The event loop, and the one place where the kiosk, the socket, the devices and systemd meet. */
#pragma once

#include "kiosk/kiosk.h"
#include "options.h"

/* Runs until stopped. Each reload changes `config`. Returns 0 or a negative errno. */
int daemon_run(const struct options *options, struct config *config, struct kiosk *kiosk,
	       struct problem *problem);
