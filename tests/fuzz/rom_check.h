/* For the readers of art: whatever they accept, the chip must be able to play. */
#pragma once

#include <string.h>

#include "art/animation.h"
#include "fuzz.h"

/* Not from rom_buffer_new(), whose mapping ASan does not guard. */
static inline struct rom_buffer *fuzz_buffer(void)
{
	static struct rom_buffer buffer;

	memset(&buffer, 0, sizeof(buffer));
	buffer.rom =
		(struct nyancat_rom){.images = buffer.images, .image_ms = NYANCAT_STOCK_IMAGE_MS};
	return &buffer;
}

static inline void fuzz_check_rom(int result, const struct nyancat_rom *rom,
				  const struct problem *problem)
{
	uint8_t index_bits = 0;

	fuzz_check_refusal(result, problem);
	for (int index = 0; index < NYANCAT_COLOURS; index++)
		assert(rom->palette[index] < 64);
	if (result < 0)
		return;
	assert(rom->image_count >= 1 && rom->image_count <= NYANCAT_IMAGES_MAX);
	assert(rom->image_ms >= NYANCAT_IMAGE_MS_MIN && rom->image_ms <= NYANCAT_IMAGE_MS_MAX);
	for (int cell = 0; cell < rom->image_count * IMAGE_CELLS; cell++)
		index_bits |= ((const uint8_t *)rom->images)[cell];
	assert(index_bits < NYANCAT_COLOURS);
}
