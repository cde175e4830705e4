/* For the painter: any picture's lines as they are, neither turned nor scaled. */
#pragma once

#include "video/picture.h"
#include "video/rows.h"

/*
 * Paints `lines` to rows of 640 pixels; `row` is the first's start. `before`, if not NULL, is a
 * picture of the same kind that the rows hold now.
 */
void picture_paint_lines(const struct picture *picture, const struct picture *before,
			 struct span lines, void *row, size_t pitch, const struct palette *palette);

/* How many lines from y on are sure to be alike. At least 1. */
int picture_lines_alike(const struct picture *picture, int y);

/* Covers the pixels that differ between two pictures of one kind. */
struct rect picture_change(const struct picture *before, const struct picture *after);
