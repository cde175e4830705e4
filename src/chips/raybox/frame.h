/* What the ray caster's tracer hands its painter, and a whole frame in those terms. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "chips/chip.h"
#include "chips/raybox/registers.h"
#include "chips/raybox/rom.h"

enum raybox_variant {
	RAYBOX_DESIGN,  /* the RTL */
	RAYBOX_SILICON, /* the TT04 chip, with the two arithmetic faults of its synthesis */
	/* No chip is like these, but they tell which fault spoilt a column. */
	RAYBOX_FAULTY_RECIPROCAL,
	RAYBOX_FAULTY_MULTIPLIER,
};

/* One scan line is one column of the view. Inside the tracer, 1024 means 1.0. */
struct raybox_column {
	int32_t dist;      /* to the wall, along the ray; also the texture's step per pixel */
	int32_t v0;        /* the texture's position at x = 0 */
	uint16_t size;     /* the wall covers |x - 320| <= size */
	uint8_t wall_side; /* 2 * wall type + side, where side 1 is lit */
	uint8_t u;         /* the texture's column */
};

/* Enough to paint every visible pixel of one frame. A plain value. */
struct raybox_frame {
	const struct raybox_rom *rom; /* borrowed; read only while this frame is being painted */
	struct raybox_registers registers;
	bool debug;
	struct raybox_column columns[VGA_HEIGHT];
};

extern const struct frame_type raybox_frame_type;

/* The frame that these registers give once they have settled. */
void raybox_frame_steady(struct raybox_frame *frame, enum raybox_variant variant,
			 const struct raybox_rom *rom, const struct raybox_registers *registers,
			 bool debug);
