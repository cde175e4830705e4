/* A chip wired to the SPI master, with its VBLANK, reset and debug pins on optional GPIO lines. */
#pragma once

#include "link/link.h"

struct wired;

/* Unless configured it is off. Returns 0 or a negative errno; free `*result` either way. */
int wired_new(sd_event *loop, const struct link_settings *settings, struct wired **result);
void wired_free(struct wired *wired);

/*
 * Call at the start, and after each frame that may have changed the view. It blocks only for as
 * long as the words take. While the picture is still, the last view is repeated each second.
 */
void wired_show(struct wired *wired, const struct link_view *view);

/* Adds "chip" to `devices`, and "chip_lines" if it has any. */
void wired_report(const struct wired *wired, json_t *devices);

/*
 * Frames a second by the rising edges of VBLANK, or 0 for too few. The kernel's queue keeps only
 * some of a second's edges, so this goes by the median interval, which no gap or glitch disturbs.
 */
double wired_frame_rate(const struct gpio_edge *edges, size_t count);
