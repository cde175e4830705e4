/* The findings of `beamctl doctor`, and the checks that make them. No check changes anything. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/util.h"

enum verdict {
	VERDICT_OK,
	VERDICT_NOTE, /* may be as intended */
	VERDICT_WRONG,
};

struct checkup {
	json_t *devices;    /* from the daemon's status, and owned; NULL if none answered */
	bool about_service; /* so this user's own rights to devices don't matter */
	bool anything_wrong;
};

PRINTF_LIKE(4)
void checkup_say(struct checkup *checkup, enum verdict verdict, const char *topic,
		 const char *format, ...);

/* The next step for the finding above. Every wrong one has it. */
PRINTF_LIKE(1) void checkup_advise(const char *format, ...);

/* Comes first, as it fills the checkup for the others. */
void check_daemon(struct checkup *checkup);

/* `file` is NULL for the default. */
void check_configuration(struct checkup *checkup, const char *file);

void check_devices(struct checkup *checkup);
void check_display(struct checkup *checkup);
void check_permissions(struct checkup *checkup);
void check_gpio(struct checkup *checkup);
void check_spi(struct checkup *checkup);
void check_boards(struct checkup *checkup);

/* What an obstacle to one of the daemon's devices amounts to: wrong only if that is needed. */
enum verdict obstacle_to(const struct checkup *checkup, const char *device);
