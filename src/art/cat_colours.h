/* The colours of klange's nyancat, in the order of the chip's palette. */
#pragma once

#include "chips/nyancat/nyancat.h"

enum {
	CAT_COLOURS = 14,
};

/* What stands for each index in animation.c. */
#define CAT_CHARACTERS ",.'@$->&+#=;*%"

static const uint8_t cat_palette[NYANCAT_COLOURS] = {
	0x01, 0x3f, 0x00, 0x3e, 0x3b, 0x36, 0x30, 0x38, 0x3c, 0x0c, 0x0b, 0x17, 0x2a, 0x3a,
};
