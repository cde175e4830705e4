/* One picture as a file. */
#pragma once

#include "base/problem.h"
#include "video/surface.h"

/* Checks that the name ends in .png or .raw, in any letter case. Returns 0 or -EINVAL. */
int still_file_check_name(const char *path, struct problem *problem);

/*
 * Writes a PIXEL_COLOUR surface, whole or not at all: as a PNG, or for .raw as a byte a pixel in
 * this order. Returns 0 or a negative errno.
 */
int still_file_write(const char *path, const struct surface *surface, enum colour_order order,
		     struct problem *problem);
