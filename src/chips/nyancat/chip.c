/* vga-nyancat as a struct chip. It has no inputs but its reset, which is never held. */
#include <string.h>

#include "base/util.h"
#include "chips/nyancat/nyancat.h"

_Static_assert(sizeof(struct nyancat_frame) <= sizeof(struct chip_frame), "a frame must fit");

static void load(void *state, const void *rom, struct chip_options options)
{
	struct nyancat *chip = state;

	chip->rom = rom;
	chip->options = options;
}

static void reset(void *state)
{
	((struct nyancat *)state)->clock = 0;
}

static void run(void *state, uint32_t inputs, uint64_t clocks)
{
	nyancat_run(state, clocks);
}

static void record(void *state, uint32_t inputs, size_t clocks, uint16_t *outputs)
{
	nyancat_record(state, clocks, outputs);
}

static void run_frame(void *state, uint32_t inputs, void *frame)
{
	nyancat_run_frame(state, frame);
}

static struct point beam(const void *state)
{
	int clock = (int)(((const struct nyancat *)state)->clock % NYANCAT_FRAME_CLOCKS);

	return (struct point){clock % NYANCAT_LINE_CLOCKS, clock / NYANCAT_LINE_CLOCKS};
}

static int images(const void *state, int *image_ms)
{
	const struct nyancat *chip = state;

	*image_ms = nyancat_image_ms(chip);
	return chip->rom->image_count;
}

static const struct chip_bus buses[] = {
	{"hcount", 10},  {"vcount", 10},      {"image", 8},
	{"address", 20}, {"stage1_index", 4}, {"stage2_rrggbb", 6},
};

static void read_buses(const void *state, int32_t *values)
{
	struct point at = beam(state);
	struct nyancat_pipeline pipeline = nyancat_pipeline(state);
	int32_t all[COUNT_OF(buses)] = {
		at.x, at.y, pipeline.image, pipeline.address, pipeline.index, pipeline.rrggbb};

	memcpy(values, all, sizeof(all));
}

static const struct pin pins[] = {
	{"red1", 1 << 5},         {"red0", 1 << 4},         {"green1", 1 << 3},
	{"green0", 1 << 2},       {"blue1", 1 << 1},        {"blue0", 1 << 0},
	{"hsync", NYANCAT_HSYNC}, {"vsync", NYANCAT_VSYNC}, {"activevideo", NYANCAT_ACTIVEVIDEO},
	{"reset", 1 << 16},
};

const struct chip nyancat_chip = {
	.name = "nyancat",
	.title = "vga-nyancat",
	.timing = &nyancat_timing,
	.first_pixel = {NYANCAT_FIRST_ACTIVE_CLOCK, NYANCAT_FIRST_ACTIVE_LINE},
	.state_size = sizeof(struct nyancat),
	.frame = &nyancat_frame_type,
	.output_count = 9,
	.pin_count = COUNT_OF(pins),
	.pins = pins,
	.colour_order = ORDER_RRGGBB,
	.bus_count = COUNT_OF(buses),
	.buses = buses,
	.read_buses = read_buses,
	.load = load,
	.reset = reset,
	.run = run,
	.record = record,
	.run_frame = run_frame,
	.beam = beam,
	.images = images,
};
