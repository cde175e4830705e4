#pragma once

#include "beamctl/render/renderer.h"

/* Writes the renderer's frames as a VCD. Returns 0 or a negative errno. */
int waveform_write(struct renderer *renderer, struct problem *problem);
