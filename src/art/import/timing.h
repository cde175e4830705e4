/* The chip shows every frame for the same time. These get there by repeating or dropping frames. */
#pragma once

#include "art/animation.h"

/*
 * Gives each of the buffer's images its own delay, as nearly as 256 frames can, and drops none.
 * Returns the largest error in one image's time, in ms.
 */
int timing_keep_delays(struct rom_buffer *buffer, const int *delays_ms);

/* Makes it exactly `count` frames, and keeps the loop's length as far as the frame time can. */
void timing_resample(struct rom_buffer *buffer, int count);
