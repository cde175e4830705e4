/* The table of sections and keys, from which come the defaults, the parsing and the errors. */
#pragma once

#include "base/field.h"
#include "config.h"

struct config_section {
	const char *name;
	const struct field *keys; /* a row without a name ends them */
	size_t gpio_chip;         /* the offset of the label that goes with its GPIO lines */
	bool is_hardware;         /* any mistake in it switches all of it off */
	const char *guarded_key;  /* or else gives this key its safe value; may be NULL */
};

/* A row without a name ends them. */
extern const struct config_section config_sections[];

/* Into a struct kiosk_settings: entries of SCENE[:SECONDS][:beam], between commas. */
field_parser playlist_text_parse;

/* Rows with these parsers claim a GPIO line or a device, which no other key may then have. */
field_parser config_parse_line, config_parse_device;

/* Names are in lower case here and below. Both return NULL for an unknown one. */
const struct config_section *config_find_section(const char *name);
const struct field *config_find_key(const struct config_section *section, const char *key);

/* Returns 0, or -EINVAL with the fix and nothing changed. */
int config_set_key(struct config *config, const char *section, const char *key, const char *value,
		   struct problem *problem);
