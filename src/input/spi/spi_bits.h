/* Bit strings in the order of the wire: the first bit is the first byte's highest. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool spi_bit_get(const uint8_t *bytes, size_t at)
{
	return bytes[at / 8] >> (7 - at % 8) & 1;
}

/* For writing in order: it clears the bits that follow in the same byte. */
static inline void spi_bit_append(uint8_t *bytes, size_t at, bool bit)
{
	bytes[at / 8] = (uint8_t)((bytes[at / 8] & 0xff00 >> at % 8) | bit << (7 - at % 8));
}
