#pragma once

#include "config.h"

/* Entries of SCENE[:SECONDS][:beam], between commas. Returns 0 or -EINVAL. */
int playlist_text_parse(const char *text, struct kiosk_settings *kiosk, struct problem *problem);
