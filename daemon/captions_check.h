/* Tries [captions] on every scene, as --check-config does before a visitor can see a mistake. */
#pragma once

#include "config.h"

/* Logs each letter that the font lacks and each text that can't fit. Returns their number. */
int captions_check(const struct config *config);
