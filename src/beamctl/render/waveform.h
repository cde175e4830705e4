#pragma once

#include "beamctl/render/film.h"

/* Writes the film's frames as a VCD. Returns 0 or a negative errno. */
int waveform_write(struct film *film, struct problem *problem);
