/* In a window or terminal only: P saves a PNG, Esc resets and Q quits. */
#pragma once

#include "frame_loop.h"
#include "screen_layout.h"

/* Returns whether the key, an evdev code, is one of them. */
bool operator_key(sd_event *loop, struct frame_loop *frames, struct screen_layout *screen,
		  const struct display *display, unsigned code, bool down);
