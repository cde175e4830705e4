/* In a window or terminal only: p saves a PNG, Esc resets and q quits. */
#pragma once

#include "display/display.h"
#include "frame_loop.h"

/* Returns whether the key, an evdev code, is one of them. */
bool operator_key(sd_event *loop, struct frame_loop *frames,
		  const struct display_settings *settings, unsigned code, bool down);
