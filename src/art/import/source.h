/* One file or folder named on the command line, and what kind it is. */
#pragma once

#include <sys/types.h>

#include "art/import/decoder.h"

enum {
	SOURCE_MIB_MAX = 256,
};

enum source_kind {
	SOURCE_PICTURE,
	SOURCE_C,
	SOURCE_HEX,
	SOURCE_FOLDER,
};

struct source {
	const char *path; /* borrowed */
	FILE *stream;     /* NULL for a folder */
	off_t size;
	enum source_kind kind;
	const struct decoder *decoder; /* for a picture */
	struct survey survey;
};

/* Refuses a picture that is past the limits. Returns 0 or a negative errno. Close it either way. */
int source_open(struct source *source, const char *path, struct problem *problem);
void source_close(struct source *source);

/* Gives the sink a picture's frames. Returns 0 or a negative errno. */
int source_decode(const struct source *source, const struct frame_sink *sink,
		  struct problem *problem);
