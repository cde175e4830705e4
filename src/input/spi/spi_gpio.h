/* SPI in on plain GPIO lines. */
#pragma once

#include "input/spi/spi_in.h"
#include "input/spi/spi_source.h"

struct spi_gpio;

/* Borrows `source`. Returns 0 or a negative errno; free `*result` either way. */
int spi_gpio_new(sd_event *loop, const struct spi_in_settings *settings, struct spi_source *source,
		 struct spi_gpio **result);
void spi_gpio_free(struct spi_gpio *gpio);
