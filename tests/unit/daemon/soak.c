/*
 * Months in simulated time. The loop wakes seconds apart, as if it had been stalled, except around
 * each 32-bit wrap, where it takes every frame. With --every-frame it takes all 311 million.
 */
#include <malloc.h>
#include <string.h>

#include "art/animation.h"
#include "base/random.h"
#include "simulation.h"

#define DAY_NS (86400 * NS_PER_S)
#define WRAP (UINT64_C(1) << 32)

static bool every_frame;

static void start(const struct scene_name *scene)
{
	config_set_defaults(&config);
	sim_start(scene);
}

/* Returns how much chip time has gone by. */
static uint64_t wake_after(uint64_t late_ns)
{
	uint64_t frame = kiosk.frame, frame_ns = kiosk_frame_ns(&kiosk);

	sim_wake(late_ns);
	return (kiosk.frame - frame) * frame_ns;
}

static void assert_maze_is_exact(const struct picture *shown, enum raybox_variant variant)
{
	struct raybox_frame frame;
	struct picture steady = {&raybox_frame_type, &frame, shown->generation};

	memset(&frame, 0, sizeof(frame));
	raybox_frame_steady(&frame, variant, &raybox_stock_rom, &kiosk.stage.raybox.registers,
			    false);
	assert_true(rect_is_empty(picture_change(shown, &steady)));
}

/* Against the circuit's own formula, for video frame `frame` from reset. */
static void assert_cat_is_exact(uint64_t frame)
{
	const struct canvas *canvas = stage_screenshot(&kiosk.stage);

	for (int y = 0; y < VGA_HEIGHT; y += 3) {
		for (int x = 67; x < 579; x += 7) {
			uint64_t clock =
				frame * 432640 + (uint64_t)(y + 40) * 832 + 192 + (uint64_t)x;
			const struct nyancat_image *image =
				&nyancat_stock_rom.images[(clock - 2) / 2835000 % 12];
			uint8_t rrggbb =
				nyancat_stock_rom.palette[image->index[y / 8][(x - 67) / 8]];

			if (canvas->colour[y][x] != colour_swap_red_blue(rrggbb))
				fail_msg("the cat differs at %d, %d", x, y);
		}
	}
}

static void assert_picture_is_exact(void)
{
	const struct stage *stage = &kiosk.stage;
	const struct nyancat *cat = (const void *)&stage->other_chip;

	if (stage->shown.beam)
		return;
	if (stage->scene.type->chip == &nyancat_chip)
		assert_cat_is_exact(cat->clock / NYANCAT_FRAME_CLOCKS - 1);
	else
		assert_maze_is_exact(&stage->shown.picture,
				     stage->scene.type->chip == &raybox_silicon_chip);
	if (stage->scene.type->twin)
		assert_maze_is_exact(&stage->shown.twin, RAYBOX_SILICON);
}

static bool is_near(uint64_t wrap_ns)
{
	return sim.now_ns + 60 * NS_PER_S > wrap_ns && sim.now_ns < wrap_ns + 10 * NS_PER_S;
}

static bool is_near_a_wrap(void)
{
	return is_near(WRAP * NS_PER_S / raybox_timing.clock_hz) || is_near(WRAP * NS_PER_US) ||
	       is_near(WRAP / 2 * NS_PER_MS) || is_near(WRAP * NS_PER_MS);
}

static void sixty_days_of_playlist(void **state)
{
	uint64_t seed = 1, chip_ns = 0, wakes = 0;

	start(NULL);
	wake_after(0);

	size_t heap = mallinfo2().uordblks;
	for (uint64_t day = 1; day <= 60; day++) {
		struct raybox_pov at_dawn = kiosk.stage.raybox.registers.pov;
		unsigned scenes = 0;

		while (sim.now_ns < day * DAY_NS) {
			bool densely = every_frame || is_near_a_wrap();

			chip_ns += wake_after(densely ? 0 : random_below(&seed, 60000) * NS_PER_MS);
			scenes |= 1U << (kiosk.stage.scene.type - scene_default().type);
			if (++wakes % (every_frame ? 4096 : 16) == 0)
				assert_picture_is_exact();
		}
		assert_int_equal(scenes, 15);
		assert_false(raybox_pov_equal(&at_dawn, &kiosk.stage.raybox.registers.pov));
		assert_int_equal(mallinfo2().uordblks, heap);
	}
	/* Each change of chip rounds to a whole frame. */
	assert_in_range(chip_ns / NS_PER_S, sim.now_ns / NS_PER_S * 9999 / 10000,
			sim.now_ns / NS_PER_S * 10001 / 10000);
}

/* That takes two years, so the cat is left alone for them. */
static void the_frame_count_passes_32_bits(void **state)
{
	start(&(struct scene_name){"nyancat"});
	wake_after((WRAP - 100) * kiosk_frame_ns(&kiosk));
	assert_int_equal(kiosk.frame, WRAP - 99);
	while (kiosk.frame < WRAP + 100) {
		wake_after(0);
		assert_cat_is_exact(kiosk.frame - 1);
	}

	json_t *status = kiosk_report(&kiosk);
	assert_int_equal(json_integer_value(json_object_get(status, "frame")), WRAP + 100);
	json_decref(status);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sixty_days_of_playlist),
		cmocka_unit_test(the_frame_count_passes_32_bits),
	};

	every_frame = argc > 1 && strcmp(argv[1], "--every-frame") == 0;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
