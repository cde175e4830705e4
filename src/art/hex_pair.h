/* The two hex files in a folder, which are read and replaced as one. */
#pragma once

#include "art/reel.h"
#include "base/problem.h"

#define HEX_PAIR_FRAMES "nyancat-frames.hex"
#define HEX_PAIR_COLOURS "nyancat-colors.hex"

/* Fills a new reel, and never waits for a writer. Returns 0 or a negative errno. */
int hex_pair_read(const char *folder, struct reel *reel, struct problem *problem);

/* The folder must exist. Nothing else in it is touched. Returns 0 or a negative errno. */
int hex_pair_write(const char *folder, const struct nyancat_rom *rom, struct problem *problem);
