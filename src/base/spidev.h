/* Opening a spidev node, as master or as slave. */
#pragma once

#include <stdint.h>

#include "base/device_state.h"

/*
 * Opens `path` for 8-bit words, MSB first, in SPI mode 0..3; a `speed_hz` of 0 leaves the speed
 * alone. Returns the descriptor and leaves `state` to the caller, or returns a negative errno and
 * sets `state` to absent or blocked, with the cause.
 */
int spidev_open(const char *path, int mode, uint32_t speed_hz, struct device_state *state);

/* Sets `state` likewise, for a negative errno from a later transfer. */
void spidev_report_failure(const char *path, int error, struct device_state *state);
