/* Having no inputs, the chip is a function of its clock count alone. */
#include "chips/nyancat/nyancat.h"

#include <string.h>

#include "chips/nyancat/paint.h"

enum {
	HSYNC_START = 24,
	HSYNC_END = 64,
	VSYNC_START = 9,
	VSYNC_END = 12,
	FIRST_PIXEL = NYANCAT_FIRST_ACTIVE_LINE * NYANCAT_LINE_CLOCKS + NYANCAT_FIRST_ACTIVE_CLOCK,
	ROM_STAGES = 2,
};

const struct vga_timing nyancat_timing = {
	.clock_hz = NYANCAT_CLOCKS_PER_MS * 1000,
	.horizontal = {VGA_WIDTH, VGA_WIDTH + HSYNC_START, VGA_WIDTH + HSYNC_END,
		       NYANCAT_LINE_CLOCKS},
	.vertical = {VGA_HEIGHT, VGA_HEIGHT + VSYNC_START, VGA_HEIGHT + VSYNC_END, NYANCAT_LINES},
};

/* In pixels, so negative in blanking. */
static struct point beam_at(uint64_t clock)
{
	int in_frame = (int)(clock % NYANCAT_FRAME_CLOCKS);

	return (struct point){
		.x = in_frame % NYANCAT_LINE_CLOCKS - NYANCAT_FIRST_ACTIVE_CLOCK,
		.y = in_frame / NYANCAT_LINE_CLOCKS - NYANCAT_FIRST_ACTIVE_LINE,
	};
}

static uint64_t frame_start(uint64_t clock)
{
	return clock - clock % NYANCAT_FRAME_CLOCKS;
}

static int scale_of(const struct nyancat *chip)
{
	return chip->options.all_rows ? NYANCAT_SCALE_ALL_ROWS : NYANCAT_SCALE;
}

static uint64_t image_clocks(const struct nyancat *chip)
{
	return (uint64_t)nyancat_image_ms(chip) * NYANCAT_CLOCKS_PER_MS;
}

/* How many times the image has changed, as the colour pins show it at `clock`. */
static uint64_t changes_by(const struct nyancat *chip, uint64_t clock)
{
	if (chip->options.no_tear)
		clock = frame_start(clock) + FIRST_PIXEL;
	return clock < ROM_STAGES ? 0 : (clock - ROM_STAGES) / image_clocks(chip);
}

static int image_after(const struct nyancat *chip, uint64_t changes)
{
	return (int)(changes % (uint64_t)chip->rom->image_count);
}

static void describe_frame(const struct nyancat *chip, struct nyancat_frame *frame)
{
	uint64_t start = frame_start(chip->clock);
	uint64_t first = changes_by(chip, start + FIRST_PIXEL);
	uint64_t last = changes_by(chip, start + NYANCAT_FRAME_CLOCKS - 1);

	frame->images[0] = &chip->rom->images[image_after(chip, first)];
	frame->images[1] = &chip->rom->images[image_after(chip, last)];
	frame->scale = scale_of(chip);
	frame->tear = VGA_PIXELS;
	if (image_after(chip, last) != image_after(chip, first)) {
		struct point tear = beam_at(last * image_clocks(chip) + ROM_STAGES);

		frame->tear = tear.y * VGA_WIDTH + (tear.x > 0 ? tear.x : 0);
	}
	for (int i = 0; i < NYANCAT_COLOURS; i++)
		frame->colours[i] = colour_swap_red_blue(chip->rom->palette[i]);
}

void nyancat_reset(struct nyancat *chip, const struct nyancat_rom *rom, struct chip_options options)
{
	*chip = (struct nyancat){.rom = rom, .options = options};
}

void nyancat_run(struct nyancat *chip, uint64_t clocks)
{
	chip->clock += clocks;
}

void nyancat_run_frame(struct nyancat *chip, struct nyancat_frame *frame)
{
	describe_frame(chip, frame);
	chip->clock = frame_start(chip->clock) + NYANCAT_FRAME_CLOCKS;
}

static void record_line(const struct nyancat_frame *frame, int y,
			uint16_t outputs[NYANCAT_LINE_CLOCKS])
{
	int v = y + NYANCAT_FIRST_ACTIVE_LINE;
	uint16_t vsync = v >= VSYNC_START && v < VSYNC_END ? 0 : NYANCAT_VSYNC;
	struct line_buffer buffer;

	for (int h = 0; h < NYANCAT_LINE_CLOCKS; h++)
		outputs[h] = vsync | NYANCAT_HSYNC;
	for (int h = HSYNC_START; h < HSYNC_END; h++)
		outputs[h] = vsync;
	if (y < 0)
		return;
	nyancat_frame_type.paint(frame, NULL, (struct point){0, y},
				 rows_of_colours(buffer.colours, VGA_WIDTH));
	for (int x = 0; x < VGA_WIDTH; x++)
		outputs[NYANCAT_FIRST_ACTIVE_CLOCK + x] = colour_swap_red_blue(buffer.colours[x]) |
							  NYANCAT_HSYNC | NYANCAT_VSYNC |
							  NYANCAT_ACTIVEVIDEO;
}

void nyancat_record(struct nyancat *chip, size_t clocks, uint16_t *outputs)
{
	struct nyancat_frame frame;

	describe_frame(chip, &frame);
	while (clocks > 0) {
		uint16_t line[NYANCAT_LINE_CLOCKS];
		struct point beam = beam_at(chip->clock);
		size_t left_in_line = (size_t)(VGA_WIDTH - beam.x);
		size_t length = clocks < left_in_line ? clocks : left_in_line;

		record_line(&frame, beam.y, line);
		memcpy(outputs, line + NYANCAT_LINE_CLOCKS - left_in_line,
		       length * sizeof(*outputs));
		outputs += length;
		clocks -= length;
		chip->clock += length;
		if (chip->clock == frame_start(chip->clock))
			describe_frame(chip, &frame);
	}
}

/* The frame ROM address whose colour is on the pins at `clock`, or -1. */
static int address_shown_at(const struct nyancat *chip, uint64_t clock)
{
	struct point beam = beam_at(clock);
	int scale = scale_of(chip), row = nyancat_row(scale, beam.y);
	int column = nyancat_column(scale, beam.x);

	if (row < 0 || column < 0)
		return -1;
	return (image_after(chip, changes_by(chip, clock)) * NYANCAT_CELLS + row) * NYANCAT_CELLS +
	       column;
}

static int index_at(const struct nyancat_rom *rom, int address)
{
	return address < 0 ? -1 : ((const uint8_t *)rom->images)[address];
}

struct nyancat_pipeline nyancat_pipeline(const struct nyancat *chip)
{
	int shown = index_at(chip->rom, address_shown_at(chip, chip->clock));

	return (struct nyancat_pipeline){
		.image = image_after(chip, changes_by(chip, chip->clock + ROM_STAGES)),
		.address = address_shown_at(chip, chip->clock + ROM_STAGES),
		.index = index_at(chip->rom, address_shown_at(chip, chip->clock + 1)),
		.rrggbb = shown < 0 ? -1 : chip->rom->palette[shown],
	};
}
