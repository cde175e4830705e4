#include "video/views/pinout.h"

#define FIRST_BYTE(mask) ((uint32_t)(mask))
#define SECOND_BYTE(mask) ((uint32_t)(mask) << 8)
#define RAYBOX_COLOUR(bit) FIRST_BYTE(1 << (RAYBOX_UO_COLOUR_SHIFT + (bit)))
#define UI_IN(mask) ((uint32_t)(mask) << 16)
#define UIO_IN(mask) ((uint32_t)(mask) << 24)
#define RESET (UINT32_C(1) << 23)

const struct pinout raybox_pinout = {
	.chip = "raybox",
	.timing = &raybox_timing,
	.output_count = 10,
	.pin_count = 21,
	.pins =
		{
			{"red1", RAYBOX_COLOUR(1)},
			{"red0", RAYBOX_COLOUR(0)},
			{"green1", RAYBOX_COLOUR(3)},
			{"green0", RAYBOX_COLOUR(2)},
			{"blue1", RAYBOX_COLOUR(5)},
			{"blue0", RAYBOX_COLOUR(4)},
			{"hsync_n", FIRST_BYTE(RAYBOX_UO_HSYNC_N)},
			{"vsync_n", FIRST_BYTE(RAYBOX_UO_VSYNC_N)},
			{"hblank", SECOND_BYTE(RAYBOX_UIO_HBLANK)},
			{"vblank", SECOND_BYTE(RAYBOX_UIO_VBLANK)},
			{"rst_n", RESET},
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
		},
};

const struct pinout nyancat_pinout = {
	.chip = "nyancat",
	.timing = &nyancat_timing,
	.first_x = NYANCAT_FIRST_ACTIVE_CLOCK,
	.first_y = NYANCAT_FIRST_ACTIVE_LINE,
	.output_count = 9,
	.pin_count = 10,
	.pins =
		{
			{"red1", FIRST_BYTE(1 << 5)},
			{"red0", FIRST_BYTE(1 << 4)},
			{"green1", FIRST_BYTE(1 << 3)},
			{"green0", FIRST_BYTE(1 << 2)},
			{"blue1", FIRST_BYTE(1 << 1)},
			{"blue0", FIRST_BYTE(1 << 0)},
			{"hsync", SECOND_BYTE(NYANCAT_HSYNC)},
			{"vsync", SECOND_BYTE(NYANCAT_VSYNC)},
			{"activevideo", SECOND_BYTE(NYANCAT_ACTIVEVIDEO)},
			{"reset", RESET},
		},
};
