/* beamd's command line. */
#pragma once

#include "base/cli.h"
#include "config.h"

enum {
	OVERRIDES_MAX = 256
};

/* The strings are argv's. It points into itself, so don't copy one. */
struct options {
	struct config_sources config;
	const char *overrides[OVERRIDES_MAX];
	char output_override[64];
	bool check_config;
	const char *socket;
	struct scene_name scene; /* empty for the playlist */
	uint64_t frames;         /* 0 runs without end */
	const char *save_png;
};

/* `options` must be all zero. Returns as cli_parse() does. */
int options_parse(struct options *options, int argc, char **argv);
