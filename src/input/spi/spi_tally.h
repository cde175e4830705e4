/* How every way in counts words, so that the same bits give the same figures. */
#pragma once

#include "chips/raybox/registers.h"
#include "control/virtual_spi.h"

/* Whether a select that rises after `bits` cuts a word short. Padding to a byte is not a word. */
static inline bool spi_cuts_word_short(enum raybox_port port, uint64_t bits)
{
	uint64_t word_bits = (uint64_t)raybox_word_bits(port);

	return bits < word_bits ? bits > 0 : bits % word_bits >= 8;
}
