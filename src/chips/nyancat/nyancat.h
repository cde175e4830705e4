/*
 * vga-nyancat by sysprog21: a frame ROM and a palette ROM behind a two-stage pipeline.
 *
 *   in: reset      out: hsync, vsync (both low in the pulse), activevideo, colour as RRGGBB
 *
 * Blanking comes first in each line and frame. docs/nyancat.md describes it clock by clock.
 * Not modelled: the outputs while reset is held.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "chips/chip.h"

enum {
	NYANCAT_LINE_CLOCKS = 832,
	NYANCAT_LINES = 520,
	NYANCAT_FRAME_CLOCKS = NYANCAT_LINE_CLOCKS * NYANCAT_LINES,
	NYANCAT_FIRST_ACTIVE_CLOCK = 192,
	NYANCAT_FIRST_ACTIVE_LINE = 40,
	NYANCAT_CLOCKS_PER_MS = 31500,
	NYANCAT_CELLS = 64, /* each way */
	NYANCAT_COLOURS = 16,
	NYANCAT_IMAGES_MAX = 256,
	NYANCAT_STOCK_IMAGES = 12,
	NYANCAT_STOCK_IMAGE_MS = 90,
	NYANCAT_IMAGE_MS_MIN = 14, /* longer than a video frame, so a frame tears at most once */
	NYANCAT_IMAGE_MS_MAX = 60000,
};

/* One frame of the animation, called an image to tell it from a video frame. */
struct nyancat_image {
	uint8_t index[NYANCAT_CELLS][NYANCAT_CELLS]; /* [row][column], 0..15 */
};

struct nyancat_rom {
	const struct nyancat_image *images;
	int image_count;
	int image_ms;
	uint8_t palette[NYANCAT_COLOURS]; /* RRGGBB */
};

struct nyancat {
	const struct nyancat_rom *rom; /* borrowed for the chip's life */
	struct chip_options options;
	uint64_t clock; /* since reset */
};

/* In a word of outputs, the low byte is the colour. */
enum {
	NYANCAT_HSYNC = 1 << 8,
	NYANCAT_VSYNC = 1 << 9,
	NYANCAT_ACTIVEVIDEO = 1 << 10,
};

/* Enough to paint every visible pixel of one video frame. A plain value. */
struct nyancat_frame {
	const struct nyancat_image *images[2]; /* in the ROM; the second shows from `tear` on */
	int tear; /* as y * 640 + x; VGA_PIXELS if the frame has none */
	int scale;
	uint8_t colours[NYANCAT_COLOURS]; /* BBGGRR */
};

/* What is on its way through the ROMs. A field is -1 while its stage is outside the picture. */
struct nyancat_pipeline {
	int image;
	int address; /* into the frame ROM: image * 4096 + row * 64 + column */
	int index;   /* stage 1: what the frame ROM gave for the address of one clock ago */
	int rrggbb; /* stage 2: what the palette gave for the index of one clock ago; on the pins */
};

extern const struct vga_timing nyancat_timing;
extern const struct frame_type nyancat_frame_type;
extern const struct chip nyancat_chip;

void nyancat_reset(struct nyancat *chip, const struct nyancat_rom *rom,
		   struct chip_options options);
void nyancat_run(struct nyancat *chip, uint64_t clocks);

/* The same, storing what the pins show in each clock. */
void nyancat_record(struct nyancat *chip, size_t clocks, uint16_t *outputs);

/* Runs to the end of the video frame that the beam is in, and keeps all of it in `frame`. */
void nyancat_run_frame(struct nyancat *chip, struct nyancat_frame *frame);

struct nyancat_pipeline nyancat_pipeline(const struct nyancat *chip);

static inline int nyancat_image_ms(const struct nyancat *chip)
{
	return chip->options.image_ms ? chip->options.image_ms : chip->rom->image_ms;
}
