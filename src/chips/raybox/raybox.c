/*
 * Between two changes of its inputs, the chip does something other than count on only a few clocks
 * of each line. So it advances by spans, each ending on such a clock, and a span's last edge does
 * the work. A line is three spans: up to x = 656, 752 and 799. Spans shrink to one clock only while
 * vsync or a reset settles. When nobody records the pins, whole lines go by at once, and then whole
 * frames. The SPI receivers meet the rest only on the latch clock, which ends a span, so their pins
 * may change within one.
 */
#include "chips/raybox/raybox.h"

#include <assert.h>
#include <string.h>

#include "base/util.h"
#include "chips/raybox/paint.h"
#include "chips/raybox/trace.h"

enum {
	HSYNC_START = 656,
	HSYNC_END = 752,
	VSYNC_START = 490,
	VSYNC_END = 492,
	LAST_X = RAYBOX_LINE_CLOCKS - 1,
	LATCH_Y = VGA_HEIGHT - 1,
	SWEEP_START = -272,   /* in lines from the middle of the view */
	RESET_SETTLES_IN = 8, /* clocks, after which a held reset changes nothing more */
	TWENTY_BITS = 0xfffff,
	UI_SPI = RAYBOX_UI_SCLK | RAYBOX_UI_MOSI | RAYBOX_UI_SS_N,
	DEMO_INPUTS = RAYBOX_UI_INC_PX | RAYBOX_UI_INC_PY,
};

const struct vga_timing raybox_timing = {
	.clock_hz = 25175000,
	.horizontal = {VGA_WIDTH, HSYNC_START, HSYNC_END, RAYBOX_LINE_CLOCKS},
	.vertical = {VGA_HEIGHT, VSYNC_START, VSYNC_END, RAYBOX_LINES},
};

/* One call's inputs, and where its results go. Any pointer may be NULL. */
struct run {
	struct raybox_inputs inputs;
	uint16_t *outputs;
	struct raybox_frame *frame;
	/* If there are holds, they give the SPI pins, and so many clocks of the first are over. */
	const struct raybox_hold *holds;
	uint32_t held;
};

/* Gives the SPI pins of the next clock, and returns how many of `clocks` have the same. */
static uint32_t take_spi_pins(struct run *run, uint32_t clocks, uint8_t pins[RAYBOX_PORTS])
{
	struct raybox_inputs inputs = run->inputs;

	if (run->holds) {
		for (; run->held == run->holds->clocks; run->holds++)
			run->held = 0;
		inputs = run->holds->inputs;
		clocks = (uint32_t)u64_min(clocks, run->holds->clocks - run->held);
		run->held += clocks;
	}
	pins[RAYBOX_PORT_POV] = inputs.ui_in & UI_SPI;
	pins[RAYBOX_PORT_REGISTERS] = inputs.uio_in / RAYBOX_UIO_SCLK & UI_SPI;
	return clocks;
}

static void run_spi(struct raybox *chip, struct run *run, uint32_t clocks)
{
	while (clocks > 0) {
		uint8_t pins[RAYBOX_PORTS];
		uint32_t alike = take_spi_pins(run, clocks, pins);

		raybox_spi_run(&chip->spi, pins, alike);
		clocks -= alike;
	}
}

static void sweep_on(int32_t sweep[2], const struct raybox_pov *pov, int lines)
{
	sweep[0] = (sweep[0] + lines * 2 * pov->vplane_x) & TWENTY_BITS;
	sweep[1] = (sweep[1] + lines * 2 * pov->vplane_y) & TWENTY_BITS;
}

static void trace(struct raybox *chip, int count, struct raybox_column *columns)
{
	struct raybox_trace job = {
		.variant = chip->variant,
		.rom = chip->rom,
		.pov = chip->registers.pov,
		.sweep = {chip->sweep[0], chip->sweep[1]},
		.previous = chip->column,
	};

	(count == 1 ? raybox_trace_1 : LANES_PICK(raybox_trace))(&job, count, columns);
	chip->column = columns[count - 1];
	sweep_on(chip->sweep, &job.pov, count);
}

static void hold_tracer(struct raybox *chip)
{
	chip->column = (struct raybox_column){.wall_side = chip->column.wall_side & 6};
	chip->sweep[0] = chip->sweep[1] = 0;
	sweep_on(chip->sweep, &chip->registers.pov, SWEEP_START);
}

static void latch(struct raybox *chip, uint8_t ui_in)
{
	struct raybox_pov *pov = &chip->registers.pov;

	if (ui_in & RAYBOX_UI_INC_PX)
		pov->player_x = (int16_t)((pov->player_x - 1) & RAYBOX_PLAYER_MAX);
	if (ui_in & RAYBOX_UI_INC_PY)
		pov->player_y = (int16_t)((pov->player_y - 1) & RAYBOX_PLAYER_MAX);
	raybox_spi_latch(&chip->spi, &chip->registers, !(ui_in & DEMO_INPUTS));
}

static void move_beam(struct raybox *chip)
{
	if (chip->x == HSYNC_START || chip->x == HSYNC_END)
		chip->hsync = chip->x == HSYNC_START;
	if (chip->y == VSYNC_START || chip->y == VSYNC_END)
		chip->vsync = chip->y == VSYNC_START;
	if (chip->x++ == LAST_X) {
		chip->x = 0;
		chip->y = (chip->y + 1) % RAYBOX_LINES;
	}
}

/* The steps are in an order in which each reads only what the edge has not yet changed. */
static void edge(struct raybox *chip, struct run *run)
{
	struct raybox_inputs inputs = run->inputs;
	bool in_reset = !inputs.rst_n, line_ends = chip->x == LAST_X;
	bool latches = line_ends && chip->y == LATCH_Y && !in_reset;
	uint8_t pins[RAYBOX_PORTS];

	chip->accumulator =
		line_ends ? 0 : (chip->accumulator + (uint32_t)chip->column.dist) & TWENTY_BITS;
	if (in_reset || chip->vsync)
		hold_tracer(chip);
	else if (line_ends)
		trace(chip, 1, &chip->column);
	if (latches)
		latch(chip, inputs.ui_in);
	take_spi_pins(run, 1, pins);
	raybox_spi_edge(&chip->spi, pins, in_reset, latches && (inputs.ui_in & DEMO_INPUTS));
	move_beam(chip);
	if (in_reset) {
		chip->registers = raybox_reset_registers;
		chip->x = chip->y = 0;
		chip->hsync = chip->vsync = false;
	}
}

static int span_length(const struct raybox *chip, struct raybox_inputs inputs)
{
	bool vsync_settles = chip->y >= VSYNC_START && chip->y <= VSYNC_END && chip->x < 2;

	if (vsync_settles || !inputs.rst_n)
		return 1;
	return 1 - chip->x +
	       (chip->x <= HSYNC_START ? HSYNC_START
		: chip->x <= HSYNC_END ? HSYNC_END
				       : LAST_X);
}

/* The column as if the accumulator had been 0 at x = 0, which a reset in mid-line prevents. */
static struct raybox_column column_in_effect(const struct raybox *chip)
{
	struct raybox_column column = chip->column;

	column.v0 = RAYBOX_SIGNED_20(int32_t, (uint32_t)(column.v0 - chip->x * column.dist) +
						      chip->accumulator);
	return column;
}

static void record_span(struct raybox *chip, uint8_t ui_in, int length, uint16_t *restrict outputs)
{
	uint8_t syncs =
		(chip->hsync ? 0 : RAYBOX_UO_HSYNC_N) | (chip->vsync ? 0 : RAYBOX_UO_VSYNC_N);
	uint16_t vblank = chip->y < VGA_HEIGHT ? 0 : RAYBOX_UIO_VBLANK;
	int before_hblank = chip->x < VGA_WIDTH ? (int)u64_min(length, VGA_WIDTH - chip->x) : 0;
	struct line_buffer buffer;
	const uint8_t *colours = buffer.colours + (before_hblank ? chip->x : 0);

	if (before_hblank && !vblank) {
		struct raybox_column column = column_in_effect(chip);

		raybox_paint_line(chip->rom, &column, &chip->registers, ui_in & RAYBOX_UI_DEBUG,
				  chip->y, (struct span){chip->x, chip->x + before_hblank},
				  &buffer);
	} else if (before_hblank) {
		memset(&buffer, 0, VGA_WIDTH);
	}
	for (int i = 0; i < before_hblank; i++)
		outputs[i] = (uint16_t)(colours[i] << RAYBOX_UO_COLOUR_SHIFT | syncs | vblank);
	for (int i = before_hblank; i < length; i++)
		outputs[i] = syncs | vblank | RAYBOX_UIO_HBLANK;

	uint8_t last = (uint8_t)outputs[length - 1];
	if (ui_in & RAYBOX_UI_REG) {
		for (int i = length - 1; i > 0; i--)
			outputs[i] = (outputs[i] & 0xff00) | (outputs[i - 1] & 0xff);
		outputs[0] = (outputs[0] & 0xff00) | chip->delayed_uo_out;
	}
	chip->delayed_uo_out = last;
}

static int run_span(struct raybox *chip, struct run *run, uint64_t clocks)
{
	int length = (int)u64_min(clocks, span_length(chip, run->inputs));

	if (run->outputs) {
		record_span(chip, run->inputs.ui_in, length, run->outputs);
		run->outputs += length;
	}
	chip->x += length - 1;
	chip->accumulator += (uint32_t)((length - 1) * chip->column.dist);
	run_spi(chip, run, (uint32_t)length - 1);
	edge(chip, run);
	return length;
}

/* How many whole lines from here do nothing but trace. */
static int plain_lines(const struct raybox *chip, const struct run *run)
{
	if (chip->x != 0 || run->outputs || !run->inputs.rst_n)
		return 0;
	if (chip->y <= LATCH_Y)
		return LATCH_Y - chip->y;
	if (chip->y <= VSYNC_END)
		return chip->y < VSYNC_START ? VSYNC_START - chip->y : 0;
	return RAYBOX_LINES - chip->y;
}

static int run_lines(struct raybox *chip, struct run *run, int lines)
{
	if (run->frame && chip->y < LATCH_Y) {
		trace(chip, lines, &run->frame->columns[chip->y + 1]);
	} else {
		/* From one place, either every trace replaces dist and side or none does. */
		sweep_on(chip->sweep, &chip->registers.pov, lines - 1);
		trace(chip, 1, &chip->column);
	}
	run_spi(chip, run, (uint32_t)lines * RAYBOX_LINE_CLOCKS);
	chip->accumulator = 0;
	chip->y = (chip->y + lines) % RAYBOX_LINES;
	return lines * RAYBOX_LINE_CLOCKS;
}

static void advance(struct raybox *chip, struct run *run, uint64_t clocks)
{
	while (clocks > 0) {
		int lines = (int)u64_min(plain_lines(chip, run), clocks / RAYBOX_LINE_CLOCKS);

		if (run->frame && chip->x == 0 && chip->y < VGA_HEIGHT)
			run->frame->columns[chip->y] = column_in_effect(chip);
		clocks -= lines ? run_lines(chip, run, lines) : run_span(chip, run, clocks);
	}
}

void raybox_record(struct raybox *chip, struct raybox_inputs inputs, size_t clocks,
		   uint16_t *outputs)
{
	size_t changing = inputs.rst_n ? clocks : (size_t)u64_min(clocks, RESET_SETTLES_IN);

	advance(chip, &(struct run){inputs, .outputs = outputs}, changing);
	for (size_t i = changing; i < clocks; i++)
		outputs[i] = outputs[changing - 1];
}

static bool differ_only_in_spi(struct raybox_inputs a, struct raybox_inputs b)
{
	return a.rst_n == b.rst_n && ((a.ui_in ^ b.ui_in) & ~UI_SPI) == 0;
}

void raybox_record_holds(struct raybox *chip, const struct raybox_hold *holds, size_t count,
			 uint16_t *outputs)
{
	for (const struct raybox_hold *end = holds + count; holds < end;) {
		struct run run = {holds->inputs, outputs, .holds = holds};
		size_t clocks = holds++->clocks;

		if (run.inputs.rst_n) {
			while (holds < end && differ_only_in_spi(holds->inputs, run.inputs))
				clocks += holds++->clocks;
			advance(chip, &run, clocks);
		} else {
			raybox_record(chip, run.inputs, clocks, outputs);
		}
		outputs += clocks;
	}
}

/* The last clock is always recorded, as the `reg` pin may show it next. */
static void run_and_keep(struct raybox *chip, struct raybox_inputs inputs, uint64_t clocks,
			 struct raybox_frame *frame)
{
	uint16_t last;

	if (clocks == 0)
		return;
	advance(chip, &(struct run){inputs, .frame = frame}, clocks - 1);
	raybox_record(chip, inputs, 1, &last);
}

void raybox_run(struct raybox *chip, struct raybox_inputs inputs, uint64_t clocks)
{
	/* Within three frames, any last word has been latched and its first frame has gone by. */
	const uint64_t settling = 3 * (uint64_t)RAYBOX_FRAME_CLOCKS;
	bool drifts = inputs.ui_in & DEMO_INPUTS;
	/* The drift wraps, so it too repeats. */
	uint64_t period = (uint64_t)RAYBOX_FRAME_CLOCKS * (drifts ? RAYBOX_PLAYER_MAX + 1 : 1);

	if (!inputs.rst_n)
		clocks = u64_min(clocks, RESET_SETTLES_IN);
	else if (clocks > settling)
		clocks = settling + (clocks - settling) % period;
	run_and_keep(chip, inputs, clocks, NULL);
}

void raybox_run_frame(struct raybox *chip, struct raybox_inputs inputs, struct raybox_frame *frame)
{
	int to_latch = (LATCH_Y - chip->y) * RAYBOX_LINE_CLOCKS + LAST_X - chip->x;

	assert(inputs.rst_n);
	run_and_keep(chip, inputs, to_latch > 0 ? to_latch : to_latch + RAYBOX_FRAME_CLOCKS, frame);
	if (!frame)
		return;
	frame->rom = chip->rom;
	frame->registers = chip->registers;
	frame->debug = inputs.ui_in & RAYBOX_UI_DEBUG;
}

void raybox_power_up(struct raybox *chip, enum raybox_variant variant)
{
	*chip = (struct raybox){.variant = variant, .rom = &raybox_stock_rom};
}

void raybox_reset(struct raybox *chip)
{
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

	inputs.rst_n = false;
	raybox_run(chip, inputs, RESET_SETTLES_IN);
}

size_t raybox_write(struct raybox *chip, enum raybox_port port, const uint8_t *bytes, size_t bits)
{
	return raybox_spi_write(&chip->spi, port, bytes, bits);
}

struct raybox_registers raybox_next_registers(const struct raybox *chip)
{
	struct raybox copy = *chip;

	latch(&copy, 0);
	return copy.registers;
}

void raybox_write_registers(struct raybox *chip, const struct raybox_registers *registers)
{
	struct raybox_registers next = raybox_next_registers(chip);
	uint8_t word[RAYBOX_POV_BYTES];

	if (!raybox_pov_equal(&registers->pov, &next.pov)) {
		raybox_pov_pack(&registers->pov, word);
		raybox_write(chip, RAYBOX_PORT_POV, word, RAYBOX_POV_BITS);
	}
	for (enum raybox_register which = 0; which < RAYBOX_REGISTERS; which++) {
		if (registers->value[which] == next.value[which])
			continue;
		raybox_register_pack(which, registers->value[which], word);
		raybox_write(chip, RAYBOX_PORT_REGISTERS, word, RAYBOX_REGISTER_BITS);
	}
}

void raybox_current_ray(const struct raybox *chip, int32_t ray[2])
{
	const struct raybox_pov *pov = &chip->registers.pov;
	int32_t sweep[2] = {chip->sweep[0], chip->sweep[1]};

	sweep_on(sweep, pov, -1);
	ray[0] = RAYBOX_RAY(int32_t, pov->facing_x, (uint32_t)sweep[0]);
	ray[1] = RAYBOX_RAY(int32_t, pov->facing_y, (uint32_t)sweep[1]);
}

struct raybox_column raybox_current_column(const struct raybox *chip, enum raybox_variant variant)
{
	struct raybox copy = *chip;

	copy.variant = variant;
	sweep_on(copy.sweep, &copy.registers.pov, -1);
	trace(&copy, 1, &copy.column);
	return copy.column;
}

void raybox_frame_steady(struct raybox_frame *frame, enum raybox_variant variant,
			 const struct raybox_rom *rom, const struct raybox_registers *registers,
			 bool debug)
{
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;
	/* From just before vsync, which wipes out all history. */
	struct raybox chip = {
		.variant = variant, .rom = rom, .y = VSYNC_START, .registers = *registers};

	inputs.ui_in |= debug ? RAYBOX_UI_DEBUG : 0;
	raybox_run_frame(&chip, inputs, frame);
}
