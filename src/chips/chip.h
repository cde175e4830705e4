/*
 * All that the rest of beamd knows of a chip. Each chip's folder fills in one of these, and nothing
 * else asks which chip it has.
 */
#pragma once

#include "chips/pixels.h"

/* Room for any chip's state, and for any chip's frame. Both are plain values. */
struct chip_state {
	_Alignas(max_align_t) unsigned char bytes[256];
};
struct chip_frame {
	_Alignas(max_align_t) unsigned char bytes[8448];
};

/* A frame is kept in its chip's own terms, a few kilobytes that are cheap to compare and paint. */
struct frame_type {
	size_t size;
	bool sideways; /* it needs a quarter turn anticlockwise to stand up */
	/*
	 * Paints as much of the frame as the rows hold, from the pixel `corner` on. They show the
	 * frame `before` now, unless that is NULL.
	 */
	void (*paint)(const void *frame, const void *before, struct point corner, struct rows rows);
	/* Covers the pixels that differ. Without it, any change repaints the whole frame. */
	struct rect (*change)(const void *before, const void *after);
	/* How many lines from y on are sure to be alike. Without it, 1. */
	int (*lines_alike)(const void *frame, int y);
};

/* The pins of one clock are one word: outputs in the low 16 bits, and inputs above them. */
struct pin {
	const char *name;
	uint32_t mask;
};

/* A value inside the chip, for waveforms. */
struct chip_bus {
	const char *name;
	int width; /* less than 32 */
};

enum {
	CHIP_BUSES_MAX = 8,
	CHIP_LINE_CLOCKS_MAX = 832,
	CHIP_LINES_MAX = 526,
};

/* Departures from the real circuits. All zero is exact, and a chip ignores those that it lacks. */
struct chip_options {
	bool no_tear;  /* change images only between video frames */
	bool all_rows; /* scale by 7, not 8, so that the bottom four rows show */
	int image_ms;  /* in place of the ROM's */
};

struct chip {
	const char *name;  /* one word, for waveform files */
	const char *title; /* for people */
	const struct vga_timing *timing;
	struct point first_pixel; /* where the picture starts, by the chip's own counters */
	int sync_delay;           /* clocks by which its sync pins come later than `timing` says */
	size_t state_size;
	const struct frame_type *frame;

	int output_count, pin_count;
	const struct pin *pins; /* colour from red1 to blue0, hsync, vsync, other outputs, inputs */
	int colour_shift;       /* of the six colour pins within a word */
	enum colour_order colour_order;

	/* A chip may have none. A bus reads as negative while what it holds is not modelled. */
	int bus_count;
	const struct chip_bus *buses;
	void (*read_buses)(const void *state, int32_t *values);

	/* Fits a ROM, which it borrows. State that was all zero then needs a reset. */
	void (*load)(void *state, const void *rom, struct chip_options options);
	void (*reset)(void *state);
	/* Holds `inputs` for `clocks`. However many they are, it costs a few frames at most. */
	void (*run)(void *state, uint32_t inputs, uint64_t clocks);
	/* The same, storing what the pins show before each clock's rising edge. */
	void (*record)(void *state, uint32_t inputs, size_t clocks, uint16_t *outputs);
	/* Runs through the next visible frame, and keeps it. */
	void (*run_frame)(void *state, uint32_t inputs, void *frame);
	/* The clock and line that the beam is in. */
	struct point (*beam)(const void *state);
	/* These two may be NULL. Returns the number of images, and how long each lasts. */
	int (*images)(const void *state, int *image_ms);
	/* Gives a slowed copy the registers of `original`, as its last visible line ends. */
	void (*follow)(void *state, const void *original);
};

static inline uint8_t chip_colour(const struct chip *chip, uint16_t outputs)
{
	return colour_in_order(outputs >> chip->colour_shift & (VGA_COLOURS - 1),
			       chip->colour_order);
}

/* Runs until the chip's counters are at the start of a frame, unless they are there now. */
static inline void chip_run_to_frame_start(const struct chip *chip, void *state, uint32_t inputs)
{
	struct point beam = chip->beam(state);
	uint32_t frame = vga_frame_clocks(chip->timing);
	uint32_t gone = (uint32_t)(beam.y * chip->timing->horizontal.total + beam.x);

	chip->run(state, inputs, (frame - gone) % frame);
}
