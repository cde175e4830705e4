/* Configuration: the main file, conf.d beside it, the boot partition, then --set. A plain value. */
#pragma once

#include "display/display.h"
#include "input/controls/settings.h"
#include "input/spi/spi_in.h"
#include "kiosk/settings.h"
#include "link/link.h"
#include "scene/captions.h"

enum {
	CONFIG_MISTAKE_LINES = 6
};

/* What a lenient loading left out: a few of "FILE:LINE: why", then what is switched off. */
struct config_mistakes {
	int count;                             /* of lines; 0 if all is well */
	char lines[CONFIG_MISTAKE_LINES][240]; /* printable UTF-8 */
};

struct config {
	struct kiosk_settings kiosk;
	struct display_settings display;
	struct captions captions;
	struct animation_settings animations;
	struct controls_settings controls;
	struct spi_in_settings spi;
	struct link_settings chip;
	struct config_mistakes mistakes;
};

struct config_sources {
	const char *file;             /* NULL for the default, which alone may be missing */
	const char *const *overrides; /* each SECTION.KEY=VALUE */
	size_t override_count;
	const char *boot_folder; /* NULL for none; BEAMD_BOOT_DIR alone may be missing */
	bool lenient;            /* see config/mistakes.h */
};

/* Padding is zeroed too, so memcmp tells whether a section changed. */
void config_set_defaults(struct config *config);

/* Returns 0, or a negative errno with the file, line and fix. `config` is then as it was. */
int config_load(struct config *config, const struct config_sources *sources,
		struct problem *problem);

/* The same, but never lenient. It refuses a pipe, as in --config <(...), which is used up. */
int config_reload(struct config *config, const struct config_sources *sources,
		  struct problem *problem);
