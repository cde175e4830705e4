/* What the ways in have in common: a state, a tally, and the sink that their bits go to. */
#pragma once

#include "base/device_state.h"
#include "control/command.h"
#include "input/spi/spi_tally.h"

struct spi_way {
	struct device_state state;
	struct word_tally tally;
	struct command_sink sink;
};

/* Hands the chip the bits of one select, and counts the words in them. */
void spi_way_deliver(struct spi_way *way, enum raybox_port port, const uint8_t *bytes, size_t bits);

void spi_way_report(const struct spi_way *way, json_t *devices);
