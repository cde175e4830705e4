/* Opening a spidev node, as master or as target. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/device_state.h"

/* Whether `path` is, under any name, a Pi 5's bus 10 or a device on it: the bootloader's flash. */
bool spidev_is_boot_flash(const char *path);

/*
 * Opens `path` for 8-bit words, MSB first, in SPI mode 0..3; a `speed_hz` of 0 leaves the speed
 * alone. Returns the descriptor and leaves `state` to the caller, or returns a negative errno and
 * sets `state` to absent or blocked, with the cause. It never opens the boot flash.
 */
int spidev_open(const char *path, int mode, uint32_t speed_hz, struct device_state *state);

/* Sets `state` likewise, for a negative errno from a later transfer. */
void spidev_report_failure(const char *path, int error, struct device_state *state);
