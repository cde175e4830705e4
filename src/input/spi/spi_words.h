/* The bits under one select, and how every source of SPI counts the words in them. */
#pragma once

#include "chips/raybox/registers.h"

struct word_counts {
	uint64_t taken, dropped;
};

/* Whether a select that rises after `bits` cuts a word short. Padding to a byte is not a word. */
static inline bool spi_cuts_word_short(enum raybox_port port, uint64_t bits)
{
	uint64_t word_bits = (uint64_t)raybox_word_bits(port);

	return bits < word_bits ? bits > 0 : bits % word_bits >= 8;
}

/* Bits are in the order of the wire: the first is the first byte's highest. */
static inline bool spi_bit_get(const uint8_t *bytes, size_t at)
{
	return bytes[at / 8] >> (7 - at % 8) & 1;
}

/* For writing in order: it clears the bits that follow in the same byte. */
static inline void spi_bit_append(uint8_t *bytes, size_t at, bool bit)
{
	bytes[at / 8] = (uint8_t)((bytes[at / 8] & 0xff00 >> at % 8) | bit << (7 - at % 8));
}
