/* A sprite sheet: frames of one size, in rows and columns. */
#pragma once

#include "art/import/picture_file.h"

struct sheet {
	int columns, rows;
	int gap;    /* pixels between two frames */
	int margin; /* pixels around them all */
};

/* A frame's side, where `count` frames lie along `length` pixels. */
int sheet_frame_side(const struct sheet *sheet, int length, int count);

/* Whether a picture of that size comes apart into whole frames. */
bool sheet_divides(const struct sheet *sheet, int width, int height);

/* Frames are counted row by row. The result borrows the picture's pixels. */
struct bitmap sheet_frame(const struct sheet *sheet, const struct bitmap *picture, int number);

/* How many square frames a picture of that size would hold as a strip; 1 if it can't be one. */
int sheet_strip_length(int width, int height);

/*
 * Returns a strip of square frames if both the picture's shape and its pixels say that it is one,
 * and otherwise 1x1. `other` gets another way to cut it cleanly, to suggest, or 1x1.
 */
struct sheet sheet_guess(const struct bitmap *picture, struct sheet *other);
