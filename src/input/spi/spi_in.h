/* SPI from an outside master, as a spidev target or on GPIO lines. It only emits commands. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "base/gpio/gpio.h"
#include "control/command.h"

struct spi_in_settings {
	char target[108];                        /* spidev path for POV words; empty for none */
	char register_target[108];               /* likewise for register words */
	int mode;                                /* of the targets: 0..3 */
	char chip[GPIO_LABEL_SIZE];              /* empty for a Pi's header */
	int sclk, mosi, select, register_select; /* GPIO_NONE, or with sclk and mosi a select */
};

struct spi_in;

/* Missing hardware is no error. Returns 0 or a negative errno; free `*result` either way. */
int spi_in_new(sd_event *loop, const struct spi_in_settings *settings, struct command_sink sink,
	       struct spi_in **result);
void spi_in_free(struct spi_in *in);

/* Adds each source to `devices`, with its words taken and dropped. */
void spi_in_report(struct spi_in *in, json_t *devices);
