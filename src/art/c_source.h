/*
 * klange's animation.c, and its many forks: each frame is an array of 64 strings of 64 characters.
 * The frames play in the order of the array that lists their names, if there is one.
 */
#pragma once

#include "art/animation.h"

enum {
	CAT_COLOURS = 14,
};

/* The colours that the characters stand for, in the order of the chip's palette. */
extern const uint8_t cat_palette[NYANCAT_COLOURS];

/* Fills a new buffer. Returns 0 or a negative errno. */
int c_source_read(const char *path, struct rom_buffer *buffer, struct problem *problem);
