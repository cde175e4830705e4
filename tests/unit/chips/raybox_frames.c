/* The recorded frames, by each way to a frame and at each vector width. */
#include <zlib.h>

#include "base/random.h"
#include "chips/raybox/raybox.h"
#include "recordings.h"
#include "video/painter.h"

#include "chips/lanes.h"

enum {
	RECORDED_FRAMES = 1024
};

static struct recorded {
	uint8_t pov[RAYBOX_POV_BYTES];
	struct raybox_registers registers;
	bool debug;
	uint32_t checksum[2];
} recorded[RECORDED_FRAMES];

static struct canvas canvas;
static struct raybox_frame kept;
static const struct picture picture = {&raybox_frame_type, &kept, 0};

static int read_recording(void **state)
{
	FILE *file = recording_open("raybox-frames.tsv");
	char line[128];

	for (struct recorded *row = recorded; row < recorded + RECORDED_FRAMES; row++) {
		char *at = fgets(line, sizeof(line), file);

		assert_non_null(at);
		for (int i = 0; i < RAYBOX_POV_BYTES; i++, at += 2)
			row->pov[i] = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
		row->registers.pov = raybox_pov_unpack(row->pov);
		for (int i = 0; i < RAYBOX_REGISTERS; i++)
			row->registers.value[i] = (uint8_t)recording_number(&at, 10);
		row->debug = recording_number(&at, 10);
		row->checksum[RAYBOX_DESIGN] = (uint32_t)recording_number(&at, 16);
		row->checksum[RAYBOX_SILICON] = (uint32_t)recording_number(&at, 16);
	}
	assert_null(fgets(line, sizeof(line), file));
	return fclose(file);
}

static uint32_t picture_checksum(void)
{
	paint_canvas(&canvas, &picture);
	return (uint32_t)crc32(0, (const Bytef *)canvas.colour, VGA_PIXELS);
}

static void steady_frames_match_at_every_width(void **state)
{
	for (int width = 1; width <= LANES_MAX; width *= 2) {
		if (!lanes_use(width))
			continue;
		print_message("%d lanes\n", width);
		for (int i = 0; i < 2 * RECORDED_FRAMES; i++) {
			const struct recorded *row = &recorded[i / 2];

			raybox_frame_steady(&kept, i % 2, &raybox_stock_rom, &row->registers,
					    row->debug);
			assert_int_equal(picture_checksum(), row->checksum[i % 2]);
		}
	}
}

static void written_words_give_the_frames(void **state)
{
	for (enum raybox_variant variant = RAYBOX_DESIGN; variant <= RAYBOX_SILICON; variant++) {
		struct raybox chip;

		raybox_power_up(&chip, variant);
		raybox_reset(&chip);
		raybox_run_frame(&chip, RAYBOX_INPUTS_IDLE, &kept);
		for (const struct recorded *row = recorded; row < recorded + RECORDED_FRAMES;
		     row += 4) {
			struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;
			uint8_t word[RAYBOX_REGISTER_BYTES];

			assert_int_equal(raybox_write(&chip, RAYBOX_PORT_POV, row->pov, 80), 1);
			for (enum raybox_register which = 0; which < RAYBOX_REGISTERS; which++) {
				raybox_register_pack(which, row->registers.value[which], word);
				raybox_write(&chip, RAYBOX_PORT_REGISTERS, word, 16);
			}
			inputs.ui_in |= row->debug ? RAYBOX_UI_DEBUG : 0;
			raybox_run_frame(&chip, inputs, &kept);
			assert_int_equal(picture_checksum(), row->checksum[variant]);
		}
	}
}

static void a_column_can_be_traced_again_with_either_fault(void **state)
{
	struct raybox chip;
	int spoilt[RAYBOX_FAULTY_MULTIPLIER + 1] = {0},
					      unlike_silicon[RAYBOX_FAULTY_MULTIPLIER + 1] = {0};

	raybox_frame_steady(&kept, RAYBOX_SILICON, &raybox_stock_rom, &raybox_reset_registers,
			    false);
	raybox_power_up(&chip, RAYBOX_DESIGN);
	raybox_reset(&chip);
	raybox_run(&chip, RAYBOX_INPUTS_IDLE, RAYBOX_FRAME_CLOCKS);
	for (int y = 0; y < VGA_HEIGHT; y++) {
		for (enum raybox_variant variant = 0; variant <= RAYBOX_FAULTY_MULTIPLIER;
		     variant++) {
			struct raybox_column column = raybox_current_column(&chip, variant);

			spoilt[variant] += memcmp(&column, &chip.column, sizeof(column)) != 0;
			unlike_silicon[variant] +=
				memcmp(&column, &kept.columns[y], sizeof(column)) != 0;
		}
		raybox_run(&chip, RAYBOX_INPUTS_IDLE, RAYBOX_LINE_CLOCKS);
	}
	assert_int_equal(spoilt[RAYBOX_DESIGN], 0);
	assert_int_equal(unlike_silicon[RAYBOX_SILICON], 0);
	for (int fault = RAYBOX_FAULTY_RECIPROCAL; fault <= RAYBOX_FAULTY_MULTIPLIER; fault++)
		assert_true(spoilt[fault] > 0 && unlike_silicon[fault] > 0);
}

/* The painter as docs/raybox.md gives it. */
static uint8_t colour_by_the_rule(const struct raybox_frame *frame, int x, int y)
{
	const struct raybox_column *column = &frame->columns[y];
	const uint8_t *value = frame->registers.value;
	int32_t t = (int32_t)((uint32_t)(column->v0 + x * column->dist) << 12) >> 12;
	int v = t < 0 ? 0 : t >> 13;

	if (abs(x - 320) <= column->size && v >= value[RAYBOX_LEAK] && (x < 320 || v != 0))
		return frame->rom->textures[column->wall_side][column->u][v];
	return value[x < 320 ? RAYBOX_FLOOR : RAYBOX_SKY];
}

/* Every step that goes by texels, with walls that start, end and wrap where no sound one would. */
static void any_column_is_painted_by_the_rule(void **state)
{
	static struct raybox_rom noise;
	uint64_t seed = 1;

	for (size_t i = 0; i < sizeof(noise.textures); i++)
		((uint8_t *)noise.textures)[i] = (uint8_t)random_below(&seed, VGA_COLOURS);
	for (int round = 0; round < 40; round++) {
		kept = (struct raybox_frame){
			&noise,
			{.value = {1, 2, round % 2 ? (uint8_t)random_below(&seed, 64) : 0}},
			.debug = false};
		for (int y = 0; y < VGA_HEIGHT; y++) {
			int32_t dist = round < 36
					       ? y * 36 + round
					       : (int32_t)random_below(&seed, 1 << 20) - (1 << 19);
			int32_t at_horizon = (int32_t)random_below(&seed, 80 << 13) - (8 << 13);

			kept.columns[y] = (struct raybox_column){
				dist, at_horizon - 320 * dist,
				(uint16_t)random_below(
					&seed,
					y % 2 ? 400
					      : 2 + (48 << 13) / (1 + (uint32_t)abs(dist)) % 2000),
				(uint8_t)random_below(&seed, 8),
				(uint8_t)random_below(&seed, RAYBOX_TEXELS)};
		}
		for (int width = 1; width <= LANES_MAX; width *= 2) {
			if (!lanes_use(width))
				continue;
			paint_canvas(&canvas, &picture);
			for (int i = 0; i < VGA_PIXELS; i++)
				if (canvas.colour[i / VGA_WIDTH][i % VGA_WIDTH] !=
				    colour_by_the_rule(&kept, i % VGA_WIDTH, i / VGA_WIDTH))
					fail_msg("round %d, %d lanes: pixel %d", round, width, i);
		}
	}
}

static void packing_gives_the_recorded_words(void **state)
{
	for (int i = 0; i < RECORDED_FRAMES; i++) {
		uint8_t word[RAYBOX_POV_BYTES];

		raybox_pov_pack(&recorded[i].registers.pov, word);
		assert_memory_equal(word, recorded[i].pov, sizeof(word));
	}
	assert_string_equal(raybox_pov_hex(&raybox_reset_registers.pov).text,
			    "2e005400b869d1622e00");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steady_frames_match_at_every_width),
		cmocka_unit_test(written_words_give_the_frames),
		cmocka_unit_test(a_column_can_be_traced_again_with_either_fault),
		cmocka_unit_test(any_column_is_painted_by_the_rule),
		cmocka_unit_test(packing_gives_the_recorded_words),
	};

	return cmocka_run_group_tests(tests, read_recording, NULL);
}
