/* The terminal's text in both directions: cells out, keys in. */
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "display/terminal/cells.h"
#include "display/terminal/keys.h"
#include "unit.h"

enum {
	COLUMNS = 13,
	ROWS = 5,
};

/* As much of a terminal as the cells use, in true colour. */
struct screen {
	uint8_t pixels[ROWS * 2][COLUMNS];
	int row, column;
	uint8_t colours[2]; /* foreground, background */
};

static const char *obey_sequence(struct screen *screen, const char *text)
{
	long numbers[10] = {0};
	int count = 0;
	char *end = (char *)text + (text[1] == '?');

	do
		numbers[count++] = strtol(end + 1, &end, 10);
	while (*end == ';');
	if (*end == 'H') {
		screen->row = (int)numbers[0] - 1;
		screen->column = (int)numbers[1] - 1;
	}
	screen->column += *end == 'C' ? (int)numbers[0] : 0;
	for (const long *set = numbers; *end == 'm' && set + 5 <= numbers + count; set += 5)
		screen->colours[set[0] == 48] =
			colour_from_rgb((uint32_t)(set[2] << 16 | set[3] << 8 | set[4]));
	return end + 1;
}

static void obey(struct screen *screen, const char *text)
{
	while (*text) {
		if (*text == '\030' || *text == '\033') {
			text = *text == '\030' ? text + 1 : obey_sequence(screen, text + 1);
			continue;
		}
		assert_in_range(screen->column, 0, COLUMNS - 1);
		screen->pixels[2 * screen->row][screen->column] =
			screen->colours[strncmp(text, "▀", 3) != 0];
		screen->pixels[2 * screen->row + 1][screen->column++] =
			screen->colours[strncmp(text, "▄", 3) != 0];
		text += *text == ' ' ? 1 : 3;
	}
}

static const char *encode(struct cells *cells, size_t room)
{
	static char text[4096];
	char *tight = malloc(room);
	size_t length = cells_encode(cells, tight, room);

	assert_true(length <= room);
	snprintf(text, sizeof(text), "%.*s", (int)length, tight);
	free(tight);
	return text;
}

static void a_terminal_ends_with_the_last_picture_however_far_it_lagged(void **state)
{
	struct cells *cells = cells_new(COLUMNS, ROWS, true);
	uint8_t *wanted = cells->wanted.pixels;
	struct screen screen = {0};
	uint64_t seed = 1;

	for (int round = 0; round < 2000; round++) {
		uint32_t colours = round % 2 ? 3 : VGA_COLOURS;

		for (uint32_t i = random_below(&seed, 60); i > 0; i--)
			wanted[random_below(&seed, sizeof(screen.pixels))] =
				(uint8_t)random_below(&seed, colours);
		cells_touch(cells);
		obey(&screen, encode(cells, CELLS_ROOM_MIN + random_below(&seed, 300)));
		if (random_below(&seed, 4))
			continue;
		for (const char *text; *(text = encode(cells, CELLS_ROOM_MIN));)
			obey(&screen, text);
		assert_memory_equal(screen.pixels, wanted, sizeof(screen.pixels));
	}
	cells_free(cells);
}

static void only_changed_cells_are_sent(void **state)
{
	struct cells *cells = cells_new(COLUMNS, ROWS, false);

	cells_touch(cells);
	encode(cells, 4000);
	cells_touch(cells);
	assert_string_equal(encode(cells, 4000), "");
	((uint8_t *)cells->wanted.pixels)[4 * COLUMNS + 7] = 0x1b;
	cells_touch(cells);
	assert_string_equal(encode(cells, 4000), "\033[3;8H\033[38;5;215m▀");
	cells_free(cells);
}

static void a_huge_terminal_is_used_in_part(void **state)
{
	struct cells *cells = cells_new(65535, 65535, false);

	assert_int_equal(cells->columns, CELLS_COLUMNS_MAX);
	assert_int_equal(cells->rows, CELLS_ROWS_MAX);
	cells_free(cells);
}

static int heard[64], heard_count;

static void on_key(void *user, unsigned code, bool down)
{
	heard[heard_count++] = down ? (int)code : -(int)code;
}

/* Types `text`, where each '_' is a pause of 30 ms, and waits. Releases are negative. */
static void check_typing(const char *text, const int *expected, size_t size)
{
	struct display_listener listener = {.key = on_key};
	struct keys keys = {.listener = &listener};
	uint64_t now = NS_PER_S;

	heard_count = 0;
	for (; *text; text++) {
		if (*text == '_')
			keys_tick(&keys, now += 30 * NS_PER_MS);
		else
			keys_feed(&keys, (unsigned char)*text, now);
	}
	while (now)
		now = keys_tick(&keys, now);
	assert_int_equal(heard_count, size / sizeof(int));
	assert_memory_equal(heard, expected, size);
}

#define assert_typing(text, ...)                                                                   \
	check_typing(text, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}))
#define TAP(key) KEY_##key, -KEY_##key

static void every_press_gets_a_release(void **state)
{
	assert_typing("1qPaLzm/ \r\t]", TAP(1), TAP(Q), TAP(P), TAP(A), TAP(L), TAP(Z), TAP(M),
		      TAP(SLASH), TAP(SPACE), TAP(ENTER), TAP(TAB), TAP(RIGHTBRACE));
}

static void a_repeating_key_stays_down_and_a_double_tap_counts_twice(void **state)
{
	assert_typing("w_w_w_w_w_w_w_w_w", TAP(W));
	assert_typing("n____n", TAP(N), TAP(N));
}

static void escape_is_told_from_the_sequences_that_it_starts(void **state)
{
	assert_typing("\033", TAP(ESC));
	assert_typing("\033[A\033OD\033[1;5C\033[5~\033[24~", TAP(UP), TAP(LEFT), TAP(RIGHT),
		      TAP(PAGEUP), TAP(F12));
	assert_typing("\033w", TAP(W));
	assert_typing("\033_w", TAP(ESC), TAP(W));
	assert_typing("\033_[_B", TAP(DOWN));
	assert_typing("\033_____[", TAP(ESC), TAP(LEFTBRACE));
	assert_typing("\033\033[A", TAP(ESC), TAP(UP));
}

static void unknown_sequences_and_bytes_press_nothing(void **state)
{
	assert_typing("\033[99999999999999~\033[?1;2q\033[[Aé\001\033[1_____w", TAP(W));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_terminal_ends_with_the_last_picture_however_far_it_lagged),
		cmocka_unit_test(only_changed_cells_are_sent),
		cmocka_unit_test(a_huge_terminal_is_used_in_part),
		cmocka_unit_test(every_press_gets_a_release),
		cmocka_unit_test(a_repeating_key_stays_down_and_a_double_tap_counts_twice),
		cmocka_unit_test(escape_is_told_from_the_sequences_that_it_starts),
		cmocka_unit_test(unknown_sequences_and_bytes_press_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
