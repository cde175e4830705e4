/* Chips for the beam view to copy. */
#pragma once

#include "video/views/probe.h"

/* At the latch clock, where the kiosk keeps its own. */
static inline struct beam_subject raybox_subject(struct raybox *chip, enum raybox_variant variant)
{
	static struct raybox_frame frame;

	raybox_power_up(chip, variant);
	raybox_reset(chip);
	raybox_run_frame(chip, RAYBOX_INPUTS_IDLE, &frame);
	return (struct beam_subject){.raybox = chip, .inputs = RAYBOX_INPUTS_IDLE};
}

static inline struct beam_subject nyancat_subject(struct nyancat *chip,
						  const struct nyancat_rom *rom)
{
	nyancat_reset(chip, rom, (struct nyancat_options){0});
	return (struct beam_subject){.nyancat = chip};
}
