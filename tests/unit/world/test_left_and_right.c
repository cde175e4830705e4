/*
 * A viewer takes the floor's side of the screen for down. Whichever side that is, a step or a turn
 * to the right must send the scenery to that viewer's left. Only painted pixels are consulted.
 */
#include "chips/raybox/frame.h"
#include "game.h"
#include "video/painter.h"

enum {
	SIDE = 320,
	FLOOR = 0x0c, /* two colours that no wall has */
	SKY = 0x03,
	PURPLE = 0x12, /* the shaded face of wall type 3, and no other */
};

struct place {
	double x, y;
};

static uint8_t pixels[SIDE][SIDE];

static void show(const struct game *game, struct orientation orientation)
{
	static struct raybox_frame kept;
	static const struct picture picture = {&raybox_frame_type, &kept, 0};
	struct surface surface = {pixels, SIDE, SIDE, SIDE, PIXEL_COLOUR};

	raybox_frame_steady(&kept, RAYBOX_DESIGN, &raybox_stock_rom, &game->registers, false);
	paint(&surface, orientation, &picture);
}

static struct place centre_of(uint8_t colour)
{
	struct place sum = {0};
	int count = 0;

	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			if (pixels[y][x] == colour) {
				sum = (struct place){sum.x + x, sum.y + y};
				count++;
			}
	assert_true(count > 500);
	return (struct place){sum.x / count, sum.y / count};
}

/* In pixels, to the viewer's right. */
static double landmark_shift(struct orientation orientation, const char *words)
{
	static struct game game;

	game_start(&game, 5.5, 10.5, 90);
	game.registers.value[RAYBOX_SKY] = SKY;
	game.registers.value[RAYBOX_FLOOR] = FLOOR;
	show(&game, orientation);

	struct place floor_at = centre_of(FLOOR), sky_at = centre_of(SKY);
	struct place down = {floor_at.x - sky_at.x, floor_at.y - sky_at.y};
	struct place before = centre_of(PURPLE);

	game_say(&game, words);
	game_run(&game, 0.1, 6);
	show(&game, orientation);

	/* On a screen whose y grows downwards, down (0, 1) has (1, 0) to its right. */
	struct place after = centre_of(PURPLE);
	return ((after.x - before.x) * down.y - (after.y - before.y) * down.x) /
	       hypot(down.x, down.y);
}

static void the_scenery_moves_the_other_way_in_every_orientation(void **state)
{
	for (int i = 0; i < 8; i++) {
		struct orientation orientation = {.quarter_turns = i % 4, .upright = i >= 4};

		assert_true(landmark_shift(orientation, "turn-right") < -15);
		assert_true(landmark_shift(orientation, "right") < -15);
		assert_true(landmark_shift(orientation, "look 6") < -15);
		assert_true(landmark_shift(orientation, "turn-left") > 15);
		assert_true(landmark_shift(orientation, "left") > 15);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_scenery_moves_the_other_way_in_every_orientation),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
