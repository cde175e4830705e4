#include "video/files/vcd_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/new_file.h"

enum {
	TEXT_SIZE = 1 << 16,
	CLOCK_TEXT_MAX = 512, /* two times, and every pin and bus */
	STAMP_SIZE = 16,
	LOW_DIGITS = 4,
	LOW_SPAN = 10000,
	CLOCK_CODE = '!',
	FIRST_PIN_CODE = 'a',
	FIRST_BUS_CODE = 'A',
};

/* Times are most of a file, and printf would be most of the work, so their start is kept. */
struct stamp {
	uint64_t base_ns; /* a multiple of LOW_SPAN */
	int length;       /* of "#" and the digits above the low ones; 0 while there are none */
	char text[STAMP_SIZE];
	char low_digits[LOW_SPAN][LOW_DIGITS];
};

struct vcd_file {
	struct new_file file; /* with no stream once it is committed */
	bool with_clock;
	const struct chip *chip;
	uint32_t named; /* the bits that are pins */
	uint32_t pins;
	uint64_t clocks;
	uint64_t half_clock; /* in ns, with 32 bits of fraction */
	char code_of_bit[32];
	bool with_buses;
	struct chip_state state; /* goes a clock at a time, as no pin shows the buses */
	int32_t buses[CHIP_BUSES_MAX];
	struct stamp stamp;
	size_t used;
	char text[TEXT_SIZE];
};

static void declare_buses(const struct chip *chip, FILE *stream)
{
	fputs("$scope module internals $end\n", stream);
	for (int i = 0; i < chip->bus_count; i++) {
		const struct chip_bus *bus = &chip->buses[i];

		fprintf(stream, "$var reg %d %c %s ", bus->width, FIRST_BUS_CODE + i, bus->name);
		if (bus->width > 1)
			fprintf(stream, "[%d:0] ", bus->width - 1);
		fputs("$end\n", stream);
	}
	fputs("$upscope $end\n", stream);
}

static void write_header(struct vcd_file *vcd)
{
	const struct chip *chip = vcd->chip;
	FILE *stream = vcd->file.stream;

	fprintf(stream, "$version beamd %s $end\n$timescale 1 ns $end\n$scope module %s $end\n",
		BEAMD_VERSION, chip->name);
	if (vcd->with_clock)
		fprintf(stream, "$var wire 1 %c clk $end\n", CLOCK_CODE);
	for (int i = 0; i < chip->pin_count; i++) {
		const struct pin *pin = &chip->pins[i];

		vcd->named |= pin->mask;
		vcd->code_of_bit[__builtin_ctz(pin->mask)] = (char)(FIRST_PIN_CODE + i);
		fprintf(stream, "$var wire 1 %c %s $end\n", FIRST_PIN_CODE + i, pin->name);
	}
	if (vcd->with_buses)
		declare_buses(chip, stream);
	fputs("$upscope $end\n$enddefinitions $end\n", stream);
}

int vcd_file_open(const char *path, const struct chip *chip, const void *state,
		  struct vcd_options options, struct vcd_file **result, struct problem *problem)
{
	struct vcd_file *vcd = calloc(1, sizeof(*vcd));

	if (!vcd)
		return problem_set(problem, -ENOMEM, "cannot write %s: out of memory", path);

	int error = new_file_open(&vcd->file, path, problem);
	if (error < 0) {
		free(vcd);
		return error;
	}
	vcd->with_clock = !options.no_clock;
	vcd->with_buses = options.internals && chip->bus_count > 0;
	memcpy(&vcd->state, state, chip->state_size);
	vcd->chip = chip;
	vcd->half_clock = (NS_PER_S << 31) / chip->timing->clock_hz;
	for (int value = 0; value < LOW_SPAN; value++)
		for (int i = LOW_DIGITS - 1, rest = value; i >= 0; i--, rest /= 10)
			vcd->stamp.low_digits[value][i] = (char)('0' + rest % 10);
	write_header(vcd);
	*result = vcd;
	return 0;
}

/* To the nearest nanosecond. The product is split so as not to overflow. */
static uint64_t time_ns(const struct vcd_file *vcd, uint64_t half_clocks)
{
	return half_clocks * (vcd->half_clock >> 32) +
	       ((half_clocks * (uint32_t)vcd->half_clock + (UINT64_C(1) << 31)) >> 32);
}

static inline char *put_time(struct stamp *stamp, char *text, uint64_t ns)
{
	if (ns < LOW_SPAN)
		return text + sprintf(text, "#%" PRIu64 "\n", ns);
	if (ns - stamp->base_ns >= LOW_SPAN) {
		stamp->base_ns = ns - ns % LOW_SPAN;
		stamp->length = snprintf(stamp->text, STAMP_SIZE, "#%" PRIu64, ns / LOW_SPAN);
	}

	int length = stamp->length;
	const char *low = stamp->low_digits[ns - stamp->base_ns];

	memcpy(text, stamp->text, STAMP_SIZE);
	memcpy(text + length, low, LOW_DIGITS);
	text[length + LOW_DIGITS] = '\n';
	return text + length + LOW_DIGITS + 1;
}

static char *put_level(char *text, bool high, char code)
{
	text[0] = (char)('0' + high);
	text[1] = code;
	text[2] = '\n';
	return text + 3;
}

/* A reader fills in the leading zeros, and makes every bit x if the first is. */
static char *put_bus(char *text, int32_t value, char code)
{
	*text++ = 'b';
	if (value < 0)
		*text++ = 'x';
	else
		for (int bit = 31 - __builtin_clz((unsigned)value | 1); bit >= 0; bit--)
			*text++ = (char)('0' + (value >> bit & 1));
	*text++ = ' ';
	*text++ = code;
	*text++ = '\n';
	return text;
}

/* Writes those that have changed, and runs the copy of the chip through the clock. */
static char *put_buses(struct vcd_file *vcd, char *text, uint32_t pins)
{
	int32_t values[CHIP_BUSES_MAX];

	vcd->chip->read_buses(&vcd->state, values);
	for (int i = 0; i < vcd->chip->bus_count; i++) {
		if (vcd->clocks == 0 || values[i] != vcd->buses[i])
			text = put_bus(text, values[i], (char)(FIRST_BUS_CODE + i));
		vcd->buses[i] = values[i];
	}
	vcd->chip->run(&vcd->state, pins & ~(uint32_t)UINT16_MAX, 1);
	return text;
}

__attribute__((always_inline)) static inline void put_clock(struct vcd_file *vcd, uint32_t pins,
							    uint32_t changed, bool with_buses)
{
	uint64_t half_clocks = 2 * vcd->clocks;
	char *text = put_time(&vcd->stamp, vcd->text + vcd->used, time_ns(vcd, half_clocks));

	for (; changed; changed &= changed - 1) {
		int bit = __builtin_ctz(changed);

		text = put_level(text, pins >> bit & 1, vcd->code_of_bit[bit]);
	}
	if (with_buses)
		text = put_buses(vcd, text, pins);
	if (vcd->with_clock) {
		text = put_level(text, true, CLOCK_CODE);
		text = put_time(&vcd->stamp, text, time_ns(vcd, half_clocks + 1));
		text = put_level(text, false, CLOCK_CODE);
	}
	vcd->pins = pins;
	vcd->used = (size_t)(text - vcd->text);
}

static int flush(struct vcd_file *vcd, struct problem *problem)
{
	size_t used = vcd->used;

	vcd->used = 0;
	if (fwrite(vcd->text, 1, used, vcd->file.stream) == used)
		return 0;
	return problem_set(problem, -EIO, "cannot write %s: %s", vcd->file.path, strerror(errno));
}

__attribute__((always_inline)) static inline int add_clock(struct vcd_file *vcd, uint32_t pins,
							   bool with_buses, struct problem *problem)
{
	uint32_t changed = (vcd->clocks == 0 ? UINT32_MAX : pins ^ vcd->pins) & vcd->named;

	if (changed || vcd->with_clock || with_buses)
		put_clock(vcd, pins, changed, with_buses);
	vcd->clocks++;
	return vcd->used > TEXT_SIZE - CLOCK_TEXT_MAX ? flush(vcd, problem) : 0;
}

int vcd_file_add(struct vcd_file *vcd, uint32_t inputs, const uint16_t *outputs, size_t count,
		 struct problem *problem)
{
	int error = 0;

	/* Each has its own loop, so that a file without buses pays nothing for them. */
	if (vcd->with_buses)
		for (size_t i = 0; i < count && error == 0; i++)
			error = add_clock(vcd, inputs | outputs[i], true, problem);
	else
		for (size_t i = 0; i < count && error == 0; i++)
			error = add_clock(vcd, inputs | outputs[i], false, problem);
	return error;
}

int vcd_file_commit(struct vcd_file *vcd, struct problem *problem)
{
	/* A last time gives the last clock its length. */
	char *end = put_time(&vcd->stamp, vcd->text + vcd->used, time_ns(vcd, 2 * vcd->clocks));

	vcd->used = (size_t)(end - vcd->text);
	int error = flush(vcd, problem);
	if (error < 0)
		return error;
	return new_file_commit(&vcd->file, problem);
}

void vcd_file_destroy(struct vcd_file *vcd)
{
	if (vcd && vcd->file.stream)
		new_file_discard(&vcd->file);
	free(vcd);
}
