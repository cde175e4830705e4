#include "display/terminal/keys.h"

#include <ctype.h>
#include <linux/input-event-codes.h>
#include <string.h>

#include "base/clock.h"

/* Longer than a keyboard takes between repeats, and shorter than a finger between taps. */
#define REPEAT_GAP_NS (70 * NS_PER_MS)
#define HOLD_NS (150 * NS_PER_MS)
/* Esc is both a key and the start of other keys' sequences. */
#define SEQUENCE_GAP_NS (100 * NS_PER_MS)

/* Evdev numbers the keys of a US keyboard along its rows. */
static unsigned key_of_character(int character)
{
	static const struct {
		const char *characters;
		unsigned first;
	} rows[] = {
		{"1234567890-=\x7f\tqwertyuiop[]\n", KEY_1},
		{"asdfghjkl;'`", KEY_A},
		{"\\zxcvbnm,./", KEY_BACKSLASH},
		{" ", KEY_SPACE},
		{"\r", KEY_ENTER},
		{"+", KEY_EQUAL},
	};

	for (size_t i = 0; character && i < COUNT_OF(rows); i++) {
		const char *at = strchr(rows[i].characters, tolower(character));

		if (at)
			return rows[i].first + (unsigned)(at - rows[i].characters);
	}
	return 0;
}

static unsigned key_of_sequence(int parameter, int final)
{
	static const uint8_t by_letter[128] = {
		['A'] = KEY_UP,  ['B'] = KEY_DOWN, ['C'] = KEY_RIGHT, ['D'] = KEY_LEFT,
		['F'] = KEY_END, ['H'] = KEY_HOME, ['P'] = KEY_F1,    ['Q'] = KEY_F2,
		['R'] = KEY_F3,  ['S'] = KEY_F4,
	};
	static const uint8_t by_number[] = {
		[1] = KEY_HOME,   [2] = KEY_INSERT,   [3] = KEY_DELETE, [4] = KEY_END,
		[5] = KEY_PAGEUP, [6] = KEY_PAGEDOWN, [15] = KEY_F5,    [17] = KEY_F6,
		[18] = KEY_F7,    [19] = KEY_F8,      [20] = KEY_F9,    [21] = KEY_F10,
		[23] = KEY_F11,   [24] = KEY_F12,
	};

	if (final != '~')
		return by_letter[final & 0x7f];
	return parameter < (int)COUNT_OF(by_number) ? by_number[parameter] : 0;
}

static void release(struct keys *keys)
{
	unsigned code = keys->held;

	keys->held = 0;
	if (code)
		keys->listener->key(keys->listener->user, code, false);
}

static void press(struct keys *keys, unsigned code, uint64_t now_ns)
{
	bool repeats = code == keys->held && now_ns - keys->held_ns < REPEAT_GAP_NS;

	if (!code)
		return;
	keys->held_ns = now_ns;
	if (repeats)
		return;
	release(keys);
	keys->held = code;
	keys->listener->key(keys->listener->user, code, true);
}

/* The Linux console's F1 to F5 are Esc [ [ A to E, which must not pass for arrows. */
static void feed_sequence(struct keys *keys, unsigned char byte, uint64_t now_ns)
{
	if (byte == '[') {
		keys->parameter = -1;
	} else if (byte >= '@' && byte <= '~') {
		keys->state = KEYS_PLAIN;
		if (keys->parameter >= 0)
			press(keys, key_of_sequence(keys->parameter, byte), now_ns);
	} else if (isdigit(byte) && !keys->parameter_ended && keys->parameter >= 0) {
		keys->parameter = int_min(keys->parameter * 10 + byte - '0', 1000);
	} else {
		keys->parameter_ended = true;
	}
}

void keys_feed(struct keys *keys, unsigned char byte, uint64_t now_ns)
{
	if (keys->state == KEYS_AFTER_ESCAPE && (byte == '[' || byte == 'O')) {
		keys->state = KEYS_IN_SEQUENCE;
		keys->parameter = 0;
		keys->parameter_ended = false;
		return;
	}
	if (keys->state == KEYS_AFTER_ESCAPE) {
		bool is_alt_prefix = now_ns == keys->escape_ns && byte != '\033';

		keys->state = KEYS_PLAIN;
		if (!is_alt_prefix)
			press(keys, KEY_ESC, now_ns);
	}
	if (byte == '\033') {
		keys->state = KEYS_AFTER_ESCAPE;
		keys->escape_ns = now_ns;
	} else if (keys->state == KEYS_IN_SEQUENCE) {
		feed_sequence(keys, byte, now_ns);
	} else {
		press(keys, key_of_character(byte), now_ns);
	}
}

uint64_t keys_tick(struct keys *keys, uint64_t now_ns)
{
	uint64_t sequence_due = keys->escape_ns + SEQUENCE_GAP_NS;

	if (keys->state != KEYS_PLAIN && now_ns >= sequence_due) {
		if (keys->state == KEYS_AFTER_ESCAPE)
			press(keys, KEY_ESC, now_ns);
		keys->state = KEYS_PLAIN;
	}
	if (now_ns >= keys->held_ns + HOLD_NS)
		release(keys);
	if (keys->state != KEYS_PLAIN)
		return sequence_due;
	return keys->held ? keys->held_ns + HOLD_NS : 0;
}
