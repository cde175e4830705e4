/* The report of `beamctl doctor`, and the checks that add to it. No check changes anything. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/util.h"

enum severity {
	SEVERITY_OK,
	SEVERITY_NOTE, /* may be as intended */
	SEVERITY_WRONG,
};

struct report {
	json_t *status;     /* the daemon's, and owned; NULL if none answered */
	json_t *devices;    /* within it */
	bool about_service; /* so this user's own rights to devices don't matter */
	bool anything_wrong;
};

PRINTF_LIKE(4)
void report_add(struct report *report, enum severity severity, const char *topic,
		const char *format, ...);

/* Prints the next step for the line above. Every WRONG line has one. */
PRINTF_LIKE(1) void report_advise(const char *format, ...);

/* Comes first, as it fills the report for the others. */
void check_daemon(struct report *report);

/* `file` is NULL for the default. */
void check_configuration(struct report *report, const char *file);

void check_exhibit(struct report *report);
void check_devices(struct report *report);
void check_display(struct report *report);
void check_permissions(struct report *report);
void check_gpio(struct report *report);
void check_spi(struct report *report);
void check_boards(struct report *report);

/* How bad it is that something blocks this device: WRONG only if the daemon needs it. */
enum severity report_severity(const struct report *report, const char *device);
