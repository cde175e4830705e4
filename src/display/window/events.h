#pragma once

#include "display/display.h"
#include "display/window/sdl.h"

/* Passes a key, button, wheel or captured pointer event to the listener, and ignores others. */
void window_pass_input(const SDL_Event *event, const struct display_listener *listener);
