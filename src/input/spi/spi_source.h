/* What every source of SPI has: a state, counts, and the sink that its bits go to. */
#pragma once

#include "base/device_state.h"
#include "control/command.h"
#include "input/spi/spi_words.h"

struct spi_source {
	struct device_state state;
	struct word_counts counts;
	struct command_sink sink;
};

/* Hands the chip the bits of one select, and counts the words in them. */
void spi_source_deliver(struct spi_source *source, enum raybox_port port, const uint8_t *bytes,
			size_t bits);

/* Adds the state and the counts to `devices`. */
void spi_source_report(const struct spi_source *source, json_t *devices);
