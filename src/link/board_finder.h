/* Finds Picos that run MicroPython, as the demo board does. It reads sysfs, and opens none. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
	BOARD_CANDIDATES_MAX = 32
};

struct board_candidate {
	char serial[128]; /* printable, and otherwise as the device gives it */
	char tty[32];
};

/* Stores the first BOARD_CANDIDATES_MAX. Returns how many. */
int board_find_all(struct board_candidate candidates[BOARD_CANDIDATES_MAX]);

/* Returns 0, or -ENODEV if no board has this serial number in any letter case. */
int board_find(const char *serial, struct board_candidate *found);

/* Whether a serial number is fit for chip.board: 1 to 63 letters, digits, '-' and '_'. */
bool board_serial_is_plain(const char *serial);
