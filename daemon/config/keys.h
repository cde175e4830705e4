/* The table of sections and keys, from which come the defaults, the parsing and the errors. */
#pragma once

#include "base/field.h"
#include "config.h"

struct config_section {
	const char *name;
	const struct field *keys; /* a row without a name ends them */
	size_t gpio_chip;         /* the offset of the label that goes with its GPIO lines */
};

/* A row without a name ends them. */
extern const struct config_section config_sections[];

/* Into a struct kiosk_settings: entries of SCENE[:SECONDS][:beam], between commas. */
field_parser playlist_text_parse;

/* Rows with these parsers claim a GPIO line or a device, which no other key may then have. */
field_parser config_parse_line, config_parse_device;

/* `section` and `key` are in lower case. Returns 0, or -EINVAL with the fix and nothing changed. */
int config_set_key(struct config *config, const char *section, const char *key, const char *value,
		   struct problem *problem);
