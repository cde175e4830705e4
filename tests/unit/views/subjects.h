/* Chips for the beam view to copy. */
#pragma once

#include "chips/nyancat/nyancat.h"
#include "chips/raybox/raybox.h"
#include "video/views/probe.h"

/* At the latch clock, where the kiosk keeps its own. */
static inline struct beam_subject raybox_subject(struct raybox *chip, enum raybox_variant variant)
{
	raybox_power_up(chip, variant);
	raybox_reset(chip);
	raybox_run_frame(chip, RAYBOX_INPUTS_IDLE, NULL);
	return (struct beam_subject){variant == RAYBOX_DESIGN ? &raybox_chip : &raybox_silicon_chip,
				     &raybox_panel, chip,
				     raybox_inputs_to_word(RAYBOX_INPUTS_IDLE)};
}

static inline struct beam_subject nyancat_subject(struct nyancat *chip,
						  const struct nyancat_rom *rom)
{
	nyancat_reset(chip, rom, (struct chip_options){0});
	return (struct beam_subject){&nyancat_chip, &nyancat_panel, chip, 0};
}
