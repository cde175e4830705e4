/* In a window or terminal, p saves a PNG, Esc resets and q quits. A kiosk's keyboard has none of
 * these. */
#pragma once

#include "daemon.h"

/* Returns whether the key, an evdev code, is one of them. */
bool operator_key(struct daemon *daemon, unsigned code, bool down);
