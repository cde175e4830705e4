/*
 * klange's animation.c: arrays frame0[], frame1[], ... of 64 strings of 64 characters. They play
 * in the order of the array frames[], or by number if there is none.
 */
#pragma once

#include <stdio.h>

#include "art/reel.h"
#include "base/problem.h"

/* Fills a new reel. `name` is for messages. Returns 0 or a negative errno. */
int c_source_read(FILE *stream, const char *name, struct reel *reel, struct problem *problem);
