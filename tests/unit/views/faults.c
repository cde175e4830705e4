/* Which fault the beam view blames, against the arithmetic as docs/raybox.md writes it out. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "chips/raybox/rom.h"
#include "chips/raybox/trace.h"
#include "subjects.h"
#include "unit.h"

enum {
	RECIPROCAL = 1,
	MULTIPLIER = 2,
};

static const char *const names[] = {"neither", "reciprocal", "multiplier", "both"};
static struct probe probe;
static struct raybox raybox;

static int s20(int64_t value)
{
	return (int)(((value & 0xfffff) ^ 0x80000) - 0x80000);
}

static int recip(int value, bool faulty)
{
	int m = abs(value);

	if (m == 0)
		return 0x7ffff;
	if (faulty && m <= 2)
		return s20(m == 1 ? 593920 : 279040);

	int top = 31 - __builtin_clz((unsigned)m), a = m << 9 >> top, b = 1501 - a;
	int f = faulty ? raybox_silicon_reciprocal[a - 512] : (1025 - (a * b >> 10)) * b >> 10;
	int r = f << 11 >> top;
	return r >= 1 << 20 ? 0x7ffff : s20(r);
}

/* With exact products, and as `status` gives a column. */
static json_t *trace(const struct raybox_pov *pov, const int ray[2], bool faulty_reciprocal)
{
	int position[2] = {2 * pov->player_x, 2 * pov->player_y}, cell[2], side, dist, wall;
	int64_t step[2], track[2];

	for (int i = 0; i < 2; i++) {
		int fraction = position[i] & 1023;

		step[i] = recip(ray[i], faulty_reciprocal);
		track[i] = step[i] * (ray[i] > 0 ? 1024 - fraction : fraction) >> 10 & 0xfffff;
		cell[i] = position[i] >> 10;
	}
	do {
		side = track[0] >= track[1];
		dist = s20(track[side]);
		cell[side] += ray[side] > 0 ? 1 : -1;
		track[side] = (track[side] + step[side]) & 0xfffff;
		wall = raybox_map_cell(&raybox_stock_rom, cell[0], cell[1]);
	} while (!wall);

	int height = recip(dist, faulty_reciprocal);
	int along = (int)((int64_t)ray[!side] * dist >> 10) + position[!side];
	bool flip = side ? ray[1] > 0 : ray[0] <= 0;
	return json_pack("{si si si si si si}", "distance", dist, "wall", wall, "side", side,
			 "size", height >> 2 & 2047, "u", (along >> 4 & 63) ^ (flip ? 63 : 0), "v0",
			 s20(((int64_t)s20(height - 1280) * dist >> 12) * 1024));
}

/* Returns the faults, having checked them. */
static int check_line(void)
{
	json_t *found = raybox_panel.report(&probe), *designed;
	const char *fault;
	int ray[2], faults = 0;

	assert_int_equal(json_unpack(found, "{s[ii] so ss}", "ray", &ray[0], &ray[1], "designed",
				     &designed, "fault", &fault),
			 0);

	json_t *right = trace(&raybox.registers.pov, ray, false);
	json_t *exact_products = trace(&raybox.registers.pov, ray, true);
	json_t *fabricated = json_copy(right);

	json_object_update_existing(fabricated, found);
	assert_true(json_equal(designed, right));
	if (!json_equal(fabricated, right))
		faults = (json_equal(exact_products, right) ? 0 : RECIPROCAL) |
			 (json_equal(exact_products, fabricated) ? 0 : MULTIPLIER);
	assert_string_equal(fault, names[faults]);
	json_decref(fabricated);
	json_decref(exact_products);
	json_decref(right);
	json_decref(found);
	return faults;
}

static void count_faults(struct raybox_pov pov, int counts[4])
{
	struct beam_subject subject = raybox_subject(&raybox, RAYBOX_SILICON);

	raybox.registers.pov = pov;
	probe_start(&probe, &subject);
	for (int line = 0; line < VGA_HEIGHT; line++) {
		counts[check_line()]++;
		probe_run(&probe, &subject, RAYBOX_LINE_CLOCKS);
	}
}

static void every_verdict_occurs_and_is_right(void **state)
{
	uint64_t seed = 2;
	int counts[4] = {0};

	for (int i = 0; i < 20; i++)
		count_faults(raybox_pov_look(9 + random_below(&seed, 100) / 100.0,
					     11 + random_below(&seed, 100) / 100.0,
					     random_below(&seed, 628) / 100.0, 1),
			     counts);
	for (int faults = 0; faults < 4; faults++)
		assert_true(counts[faults] > 0);
}

/* As docs/silicon.md tells of them. */
static void the_manuals_two_views_have_its_faults(void **state)
{
	int broken[4] = {0}, close[4] = {0};

	count_faults(raybox_reset_registers.pov, broken);
	assert_true(broken[RECIPROCAL] + broken[RECIPROCAL | MULTIPLIER] > VGA_HEIGHT * 9 / 10);
	/* Every ray finds the same wrong distance, and so the same wrong product for v0. */
	count_faults(raybox_pov_look(10.4, 11.45, M_PI, 1), close);
	assert_int_equal(close[RECIPROCAL | MULTIPLIER], VGA_HEIGHT);
}

static bool has_verdict(enum raybox_variant variant, int line)
{
	struct beam_subject subject = raybox_subject(&raybox, variant);

	probe_start(&probe, &subject);
	probe_run(&probe, &subject, line * RAYBOX_LINE_CLOCKS);

	json_t *found = raybox_panel.report(&probe);
	bool has = json_object_get(found, "fault") || json_object_get(found, "designed");
	json_decref(found);
	return has;
}

static void only_a_fabricated_trace_has_a_verdict(void **state)
{
	assert_true(has_verdict(RAYBOX_SILICON, 100));
	assert_false(has_verdict(RAYBOX_DESIGN, 100));
	assert_false(has_verdict(RAYBOX_SILICON, raybox_timing.vertical.sync_start + 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_verdict_occurs_and_is_right),
		cmocka_unit_test(the_manuals_two_views_have_its_faults),
		cmocka_unit_test(only_a_fabricated_trace_has_a_verdict),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
