/*
 * The two files that the Verilog loads with $readmemh: hex numbers among white space and comments.
 * Two comments in the frames file are ours, and mean nothing to other readers:
 *
 *   // beamd-format: 1
 *   // beamd-frame-ms: 90
 */
#pragma once

#include <stdio.h>

#include "art/reel.h"
#include "base/problem.h"

/* Each fills its half of a new reel. `name` is for messages. They return 0 or a negative errno. */
int hex_read_frames(FILE *stream, const char *name, struct reel *reel, struct problem *problem);
int hex_read_colours(FILE *stream, const char *name, struct reel *reel, struct problem *problem);

/* A write error stays on the stream. */
void hex_write_frames(FILE *stream, const struct nyancat_rom *rom);
void hex_write_colours(FILE *stream, const struct nyancat_rom *rom);
