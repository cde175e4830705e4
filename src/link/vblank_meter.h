/* The real chip's frame rate, from the rising edges of its VBLANK pin. */
#pragma once

#include "base/gpio/gpio.h"

enum {
	VBLANK_EDGES_MAX = 64
};

/*
 * Frames a second, or 0 for too few edges. The kernel's queue keeps only some of a second's edges,
 * so this goes by the median interval, which no gap or glitch disturbs.
 */
double vblank_rate(const struct gpio_edge *edges, size_t count);
