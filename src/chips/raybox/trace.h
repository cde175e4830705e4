/* The ray caster's tracer: from a view and a place in its sweep to the columns that lines show. */
#pragma once

#include "chips/lanes.h"
#include "chips/raybox/frame.h"

/* Entry a - 512 is what the fabricated reciprocal makes of the mantissa a. */
extern const uint16_t raybox_silicon_reciprocal[512];

struct raybox_trace {
	enum raybox_variant variant;
	const struct raybox_rom *rom;
	struct raybox_pov pov;
	int32_t sweep[2];              /* of the first column; each next adds 2 * vplane */
	struct raybox_column previous; /* a ray that starts inside a wall keeps its dist and side */
};

typedef void raybox_trace_columns(const struct raybox_trace *trace, int count,
				  struct raybox_column *columns);
LANES_DECLARE(raybox_trace_columns, raybox_trace);

/*
 * These two are macros so that they serve vectors too. The
 * unsigned type keeps the shift defined.
 */
#define RAYBOX_SIGNED_20(type, unsigned_value) ((type)((unsigned_value) << 12) >> 12)
#define RAYBOX_RAY(type, facing, unsigned_sweep)                                                   \
	(2 * (facing) + (RAYBOX_SIGNED_20(type, unsigned_sweep) >> 8))
