/* In a window or terminal only: p saves a PNG, Esc resets and q quits. */
#pragma once

#include "daemon.h"

/* Returns whether the key, an evdev code, is one of them. */
bool operator_key(struct daemon *daemon, unsigned code, bool down);
