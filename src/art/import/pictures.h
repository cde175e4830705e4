/* GIF and PNG files into a reel: cut, fit, reduce and time them, and say what that changed. */
#pragma once

#include "art/import/import.h"
#include "art/import/source.h"

/* All of `sources` are pictures. Returns 0 or a negative errno. */
int pictures_import(const struct source *sources, int count, const struct import_settings *settings,
		    struct reel *reel, FILE *notes, struct problem *problem);
