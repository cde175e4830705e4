/* The ray caster as a struct chip, once as designed and once as fabricated. */
#include <string.h>

#include "base/util.h"
#include "chips/raybox/raybox.h"

_Static_assert(sizeof(struct raybox) <= sizeof(struct chip_state), "the state must fit");
_Static_assert(sizeof(struct raybox_frame) <= sizeof(struct chip_frame), "a frame must fit");

static struct raybox_inputs inputs_of(uint32_t word)
{
	return (struct raybox_inputs){word >> 23 & 1, word >> 16 & 0x7f, (uint8_t)(word >> 24)};
}

static void load_design(void *state, const void *rom, struct chip_options options)
{
	struct raybox *chip = state;

	chip->variant = RAYBOX_DESIGN;
	chip->rom = rom;
}

static void load_silicon(void *state, const void *rom, struct chip_options options)
{
	struct raybox *chip = state;

	chip->variant = RAYBOX_SILICON;
	chip->rom = rom;
}

static void reset(void *state)
{
	raybox_reset(state);
}

static void run(void *state, uint32_t inputs, uint64_t clocks)
{
	raybox_run(state, inputs_of(inputs), clocks);
}

static void record(void *state, uint32_t inputs, size_t clocks, uint16_t *outputs)
{
	raybox_record(state, inputs_of(inputs), clocks, outputs);
}

static void run_frame(void *state, uint32_t inputs, void *frame)
{
	raybox_run_frame(state, inputs_of(inputs), frame);
}

static struct point beam(const void *state)
{
	const struct raybox *chip = state;

	return (struct point){chip->x, chip->y};
}

static void follow(void *state, const void *original)
{
	struct raybox_registers registers = raybox_next_registers(original);

	raybox_write_registers(state, &registers);
}

static const struct chip_bus buses[] = {
	{"hcount", 10}, {"vcount", 10}, {"distance", 20}, {"wall", 2},
	{"side", 1},    {"size", 11},   {"u", 6},         {"v0", 20},
};

static void read_buses(const void *state, int32_t *values)
{
	const struct raybox *chip = state;
	const struct raybox_column *column = &chip->column;
	int32_t all[COUNT_OF(buses)] = {chip->x,
					chip->y,
					column->dist & 0xfffff,
					column->wall_side / 2,
					column->wall_side % 2,
					column->size,
					column->u,
					column->v0 & 0xfffff};

	memcpy(values, all, sizeof(all));
}

#define COLOUR(bit) (1U << (RAYBOX_UO_COLOUR_SHIFT + (bit)))
#define UI_IN(mask) ((uint32_t)(mask) << 16)
#define UIO_IN(mask) ((uint32_t)(mask) << 24)

static const struct pin pins[] = {
	{"red1", COLOUR(1)},
	{"red0", COLOUR(0)},
	{"green1", COLOUR(3)},
	{"green0", COLOUR(2)},
	{"blue1", COLOUR(5)},
	{"blue0", COLOUR(4)},
	{"hsync_n", RAYBOX_UO_HSYNC_N},
	{"vsync_n", RAYBOX_UO_VSYNC_N},
	{"hblank", RAYBOX_UIO_HBLANK},
	{"vblank", RAYBOX_UIO_VBLANK},
	{"rst_n", UI_IN(0x80)},
	{"pov_sclk", UI_IN(RAYBOX_UI_SCLK)},
	{"pov_mosi", UI_IN(RAYBOX_UI_MOSI)},
	{"pov_ss_n", UI_IN(RAYBOX_UI_SS_N)},
	{"reg_sclk", UIO_IN(RAYBOX_UIO_SCLK)},
	{"reg_mosi", UIO_IN(RAYBOX_UIO_MOSI)},
	{"reg_ss_n", UIO_IN(RAYBOX_UIO_SS_N)},
	{"debug", UI_IN(RAYBOX_UI_DEBUG)},
	{"inc_px", UI_IN(RAYBOX_UI_INC_PX)},
	{"inc_py", UI_IN(RAYBOX_UI_INC_PY)},
	{"reg", UI_IN(RAYBOX_UI_REG)},
};

#define RAYBOX_CHIP(its_title, its_load)                                                           \
	{                                                                                          \
		.name = "raybox", .title = (its_title), .timing = &raybox_timing, .sync_delay = 1, \
		.state_size = sizeof(struct raybox), .frame = &raybox_frame_type,                  \
		.output_count = 10, .pin_count = COUNT_OF(pins), .pins = pins,                     \
		.colour_shift = RAYBOX_UO_COLOUR_SHIFT, .colour_order = ORDER_BBGGRR,              \
		.bus_count = COUNT_OF(buses), .buses = buses, .read_buses = read_buses,            \
		.load = (its_load), .reset = reset, .run = run, .record = record,                  \
		.run_frame = run_frame, .beam = beam, .follow = follow,                            \
	}

const struct chip raybox_chip = RAYBOX_CHIP("raybox-zero as designed", load_design);
const struct chip raybox_silicon_chip = RAYBOX_CHIP("raybox-zero as fabricated", load_silicon);
