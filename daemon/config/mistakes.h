/*
 * What a mistake in the configuration leads to. Normally it ends the loading. A lenient loading
 * goes on without the bad line, and switches off whatever that line may have been meant to limit.
 */
#pragma once

#include "config.h"

struct mistakes {
	bool lenient;
	int count;
	unsigned sections; /* a bit for each of config_sections[] that a mistake may concern */
	struct config *config;
};

#define ALL_SECTIONS (~0U)

/* The sections that a bad line may have been meant for. The names are in lower case. */
unsigned mistakes_sections_of(const char *section, const char *key);

/* Returns `error`, which may be 0; or, if lenient, keeps the problem and returns 0. */
int mistakes_add(struct mistakes *mistakes, int error, unsigned sections,
		 const struct problem *problem);

/* Follows each line. A good one can overrule earlier mistakes, and a bad one has a safe value. */
void mistakes_follow_line(struct mistakes *mistakes, const char *section, const char *key,
			  bool is_good);

/* Logs a line, and keeps it if there is room. It also serves for what shows only after loading. */
void mistakes_keep_line(struct config_mistakes *kept, const char *text);

/* Switches off what the mistakes concern, completes config->mistakes, and logs its lines. */
void mistakes_finish(struct mistakes *mistakes);
