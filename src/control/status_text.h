/* The daemon's status for people. It shows whatever the JSON holds, so it never falls behind. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* NAME=VALUE for each plain value, then for each device's state. The caller frees it. */
char *status_line(json_t *status);

/* All of it, a line for each value and device. */
void status_print_page(FILE *out, json_t *status);
