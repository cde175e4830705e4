#pragma once

#include "video/picture.h"

/* Draws all of `canvas`: one view as designed and as fabricated, upright and labelled. */
void compare_draw(struct canvas *canvas, const struct picture *design,
		  const struct picture *silicon);
