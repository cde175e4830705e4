/* The [buttons] and [input] sections of the configuration. A plain value. */
#pragma once

#include "base/gpio/gpio.h"
#include "base/problem.h"

struct hands_settings {
	char chip[GPIO_LABEL_SIZE]; /* empty for a Pi's header */
};

void hands_settings_set_defaults(struct hands_settings *settings);

/* Sets one lower-case key of "buttons" or "input". Returns 0, or -EINVAL with the fix. */
int hands_settings_set(struct hands_settings *settings, const char *section, const char *key,
		       const char *value, struct problem *problem);

/* Checks the keys against each other, once all are set. Returns 0 or -EINVAL. */
int hands_settings_check(const struct hands_settings *settings, struct problem *problem);

/* Whether a button claims this line of the chip with this label. */
bool hands_settings_use_line(const struct hands_settings *settings, const char *chip, int line);
