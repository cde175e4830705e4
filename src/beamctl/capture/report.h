/* What `beamctl capture` found, for programs and for people. */
#pragma once

#include <jansson.h>

#include "beamctl/capture/capture.h"
#include "beamctl/capture/comparison.h"

/* Returns a new object, as docs/capture.md describes it. `comparison` may be NULL. */
json_t *report_make(const struct capture *capture, const struct comparison *comparison);

/* The same in words, on standard output. */
void report_print(const json_t *report);

/* Lists the signals, and says how to name the pins among them. */
void report_ask_for_pins(const struct reader *reader, FILE *out);
