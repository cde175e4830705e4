/* Opening hours, as in "Tue-Fri 10:00-18:00, Sat-Sun 11:00-17:00". */
#pragma once

#include <stdint.h>
#include <time.h>

#include "base/field.h"

enum {
	MINUTES_A_DAY = 24 * 60,
	MINUTES_A_WEEK = 7 * MINUTES_A_DAY,
};

/* All zero is always open. A plain value. */
struct hours {
	uint8_t closed[MINUTES_A_WEEK / 8]; /* a bit for each minute, from Sunday 00:00 on */
};

/* The field's word means always open. */
field_parser field_hours;

bool hours_ever_close(const struct hours *hours);

/* Going by the time on the wall needs no rule for the days on which the clocks change. */
bool hours_are_open(const struct hours *hours, const struct tm *local_time);
