/* The parts that face hardware: starting, stopping and rebuilding them, and what passes between. */
#pragma once

#include "daemon.h"

/* Starts each that is not running. Returns 0 or a negative errno. */
int parts_start(struct daemon *daemon, struct problem *problem);
void parts_stop(struct daemon *daemon);

/* Takes on `next`, rebuilding only the parts that it changes. A failure leaves some stopped. */
int parts_reconfigure(struct daemon *daemon, const struct config *next, struct problem *problem);

/* Call after each frame that may differ from the last. */
void parts_follow_kiosk(struct daemon *daemon);

/* Returns a new object for `status`. */
json_t *parts_report(const struct daemon *daemon);
