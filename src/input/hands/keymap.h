#pragma once

#include "input/hands/hands_settings.h"

/* The action of an evdev key or button: as configured, else its default, else "". */
const char *keymap_action(const struct bindings *configured, unsigned code);
