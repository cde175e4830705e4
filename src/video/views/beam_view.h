/* A chip at work: its whole raster, its pins clock by clock, and what goes on inside. */
#pragma once

#include "video/views/probe.h"

/* Draws all of `canvas`. `speed` is in clocks a second, and 0 says that the beam is paused. */
void beam_view_draw(struct canvas *canvas, const struct probe *probe, uint32_t speed);
