/* SPI in on a spidev target: one port's words, each padded to whole bytes. */
#pragma once

#include <systemd/sd-event.h>

#include "input/spi/spi_source.h"

struct spi_target;

/* Borrows `path` and `source`. Returns 0 or a negative errno; free `*result` either way. */
int spi_target_new(sd_event *loop, const char *path, int mode, enum raybox_port port,
		   struct spi_source *source, struct spi_target **result);
void spi_target_free(struct spi_target *target);
