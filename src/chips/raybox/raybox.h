/*
 * raybox-zero, Tiny Tapeout 4 edition, by Anton Maurovic: a ray caster with no framebuffer.
 *
 *   ui_in 0, 1, 2   POV port: sclk, mosi, ss_n     uo_out 0, 1   hsync_n, vsync_n
 *   ui_in 3         debug                          uo_out 2-7    colour, BBGGRR
 *   ui_in 4, 5      inc_px, inc_py                 uio_out 0     hblank
 *   ui_in 6         reg: delay uo_out by a clock   uio_out 1     vblank
 *   uio_in 2, 3, 4  register port: sclk, mosi, ss_n
 *   rst_n           synchronous reset, held for two clocks or more
 *
 * docs/raybox.md describes it clock by clock. Not modelled: analogue timing, the tracer's inner
 * states (no pin shows them), and random state at power-up, which is all zero here.
 */
#pragma once

#include <stddef.h>

#include "chips/raybox/frame.h"
#include "chips/raybox/spi.h"

enum {
	RAYBOX_LINE_CLOCKS = 800,
	RAYBOX_LINES = 525,
	RAYBOX_FRAME_CLOCKS = RAYBOX_LINE_CLOCKS * RAYBOX_LINES,
};

enum {
	RAYBOX_UI_SCLK = 1 << 0,
	RAYBOX_UI_MOSI = 1 << 1,
	RAYBOX_UI_SS_N = 1 << 2,
	RAYBOX_UI_DEBUG = 1 << 3,
	RAYBOX_UI_INC_PX = 1 << 4,
	RAYBOX_UI_INC_PY = 1 << 5,
	RAYBOX_UI_REG = 1 << 6,
	RAYBOX_UIO_SCLK = 1 << 2,
	RAYBOX_UIO_MOSI = 1 << 3,
	RAYBOX_UIO_SS_N = 1 << 4,
	RAYBOX_UO_HSYNC_N = 1 << 0,
	RAYBOX_UO_VSYNC_N = 1 << 1,
	RAYBOX_UO_COLOUR_SHIFT = 2,
	/* In a word of outputs, uo_out is the low byte and uio_out the high one. */
	RAYBOX_UIO_HBLANK = 1 << 8,
	RAYBOX_UIO_VBLANK = 1 << 9,
};

struct raybox_inputs {
	bool rst_n;
	uint8_t ui_in, uio_in;
};

/* Running, with neither port selected. */
#define RAYBOX_INPUTS_IDLE ((struct raybox_inputs){true, RAYBOX_UI_SS_N, RAYBOX_UIO_SS_N})

/* As the word of struct chip: ui_in from bit 16, with rst_n as its top bit, and uio_in from 24. */
static inline uint32_t raybox_inputs_to_word(struct raybox_inputs inputs)
{
	return (uint32_t)(inputs.ui_in & 0x7f) << 16 | (uint32_t)inputs.rst_n << 23 |
	       (uint32_t)inputs.uio_in << 24;
}

struct raybox_hold {
	uint32_t clocks;
	struct raybox_inputs inputs;
};

/* Anyone may read the fields. Copying the struct snapshots the chip. */
struct raybox {
	enum raybox_variant variant;
	const struct raybox_rom *rom; /* borrowed */
	int x, y;
	bool hsync, vsync;
	struct raybox_registers registers;
	struct raybox_spi spi;
	struct raybox_column column; /* the one that this line shows */
	int32_t sweep[2];            /* for the next trace */
	uint32_t accumulator;
	uint8_t delayed_uo_out;
};

extern const struct vga_timing raybox_timing;
extern const struct chip raybox_chip, raybox_silicon_chip;

/* All zero, with the stock ROM. Like the real chip, it needs a reset to show the maze. */
void raybox_power_up(struct raybox *chip, enum raybox_variant variant);

/* A reset pulse with idle inputs. It leaves the beam at x = 0, y = 0. */
void raybox_reset(struct raybox *chip);

/* Holds `inputs` for `clocks`. Frames in which nothing can change cost nothing. */
void raybox_run(struct raybox *chip, struct raybox_inputs inputs, uint64_t clocks);

/* The same, storing what the pins show before each clock's rising edge. */
void raybox_record(struct raybox *chip, struct raybox_inputs inputs, size_t clocks,
		   uint16_t *outputs);

/* The same for one hold after another. It is quicker where they differ only in the SPI pins. */
void raybox_record_holds(struct raybox *chip, const struct raybox_hold *holds, size_t count,
			 uint16_t *outputs);

/*
 * Runs until the latch clock (x = 799, y = 479) is next, so that whatever is written between two
 * calls is in the next frame. Keeps the visible lines that it passes in `frame`: all of them when
 * it starts from a reset or from the latch. `frame` may be NULL. `inputs.rst_n` must be high.
 */
void raybox_run_frame(struct raybox *chip, struct raybox_inputs inputs, struct raybox_frame *frame);

/*
 * Shifts `bits` bits, MSB first, into a port's receiver under one select, in no chip time. The
 * result is that of the same bits on the pins. Returns the number of whole words.
 */
size_t raybox_write(struct raybox *chip, enum raybox_port port, const uint8_t *bytes, size_t bits);

/* Writes, as a host would, the words that make raybox_next_registers() equal these. */
void raybox_write_registers(struct raybox *chip, const struct raybox_registers *registers);

/* What the registers will be after the next latch clock, if inc_px and inc_py stay low. */
struct raybox_registers raybox_next_registers(const struct raybox *chip);

/* The ray of the column that this line shows, where 1024 means 1.0. It ends at ray * dist. */
void raybox_current_ray(const struct raybox *chip, int32_t ray[2]);

/* That ray's column, as any variant would trace it. */
struct raybox_column raybox_current_column(const struct raybox *chip, enum raybox_variant variant);
