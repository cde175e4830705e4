/* Every section and key, and what each accepts. */
#pragma once

#include "config.h"

/* `section` and `key` are in lower case. Returns 0, or -EINVAL with the fix. */
int config_set_key(struct config *config, const char *section, const char *key, const char *value,
		   struct problem *problem);
