#include "kiosk/hours.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

enum {
	DAYS = 7,
	EVERY_DAY = (1 << DAYS) - 1,
};

/* Each take_*() moves `*text` past what it took, and past any spaces after that. */
static bool take(const char **text, const char *word)
{
	size_t length = strlen(word);

	if (strncasecmp(*text, word, length) != 0)
		return false;
	*text += length + strspn(*text + length, " \t");
	return true;
}

/* Hours that are pasted from a web page have an en dash. */
static bool take_dash(const char **text)
{
	return take(text, "-") || take(text, "\u2013");
}

/* Three or more letters of a day's name. Returns the day, from 0 for Sunday, or -1. */
static int take_day(const char **text)
{
	static const char *const names[DAYS] = {"sunday",   "monday", "tuesday", "wednesday",
						"thursday", "friday", "saturday"};
	size_t length = 0;

	while (isalpha((unsigned char)(*text)[length]))
		length++;
	for (int day = 0; day < DAYS && length >= 3; day++) {
		if (strncasecmp(*text, names[day], length) == 0) {
			*text += length + strspn(*text + length, " \t");
			return day;
		}
	}
	return -1;
}

/* "Mon", or "Fri-Mon". Returns a bit for each day, or 0. */
static unsigned take_days(const char **text)
{
	int first = take_day(text), last = first >= 0 && take_dash(text) ? take_day(text) : first;
	unsigned days = 0;

	if (last < 0)
		return 0;
	for (int day = first; day != last; day = (day + 1) % DAYS)
		days |= 1U << day;
	return days | 1U << last;
}

/* H:MM, up to 24:00. Returns the minutes since midnight, or -1. */
static int take_time(const char **text)
{
	size_t digits = strspn(*text, "0123456789");
	const char *colon = *text + digits;

	if (digits < 1 || digits > 2 || *colon != ':' || strspn(colon + 1, "0123456789") != 2)
		return -1;

	int hour = colon[-1] - '0' + (digits == 2 ? 10 * (colon[-2] - '0') : 0);
	int minute = 10 * (colon[1] - '0') + colon[2] - '0';

	*text = colon + 3 + strspn(colon + 3, " \t");
	return minute < 60 && 60 * hour + minute <= MINUTES_A_DAY ? 60 * hour + minute : -1;
}

/* A span that ends before it starts goes on past midnight, into the next day. */
static bool take_span(const char **text, unsigned days, struct hours *hours)
{
	int from = take_time(text), to = from >= 0 && take_dash(text) ? take_time(text) : -1;

	if (to < 0 || to == from || from == MINUTES_A_DAY)
		return false;
	to += to < from ? MINUTES_A_DAY : 0;
	for (int day = 0; day < DAYS; day++) {
		for (int minute = from; minute < to && days >> day & 1; minute++) {
			int at = (day * MINUTES_A_DAY + minute) % MINUTES_A_WEEK;

			hours->closed[at / 8] &= (uint8_t) ~(1U << at % 8);
		}
	}
	return true;
}

/*
 * The text is a row of days and spans, with or without commas between them. Each span is for the
 * days that were named last, so "Mon, Wed 9:00-12:00, 14:00-17:00" opens twice on both.
 */
int field_hours(const struct field *field, const char *text, void *member, struct problem *problem)
{
	struct hours hours;
	unsigned days = EVERY_DAY;
	bool has_span = false, awaits_span = false;

	memset(&hours, field_is_word(field, text) ? 0 : 0xff, sizeof(hours));
	for (const char *at = field_is_word(field, text) ? "" : text;
	     *(at += strspn(at, ",; \t"));) {
		const char *start = at;
		bool is_span = isdigit((unsigned char)*at);
		unsigned named = is_span ? 0 : take_days(&at);

		if (is_span ? !take_span(&at, days, &hours) : !named)
			return problem_set(problem, -EINVAL,
					   "hours are days and times on the 24-hour clock, as in "
					   "'Tue-Fri 10:00-18:00, Sat "
					   "22:00-02:00', or always; '%.40s' is neither",
					   start);
		if (!is_span)
			days = awaits_span ? days | named : named;
		awaits_span = !is_span;
		has_span |= is_span;
	}
	if (awaits_span || (!has_span && hours_ever_close(&hours)))
		return problem_set(
			problem, -EINVAL,
			"hours need a time after the days, as in 'Sun 00:00-24:00', not '%.60s'",
			text);
	memcpy(member, &hours, sizeof(hours));
	return 0;
}

bool hours_ever_close(const struct hours *hours)
{
	static const struct hours always;

	return memcmp(hours, &always, sizeof(always)) != 0;
}

bool hours_are_open(const struct hours *hours, const struct tm *local_time)
{
	int at =
		local_time->tm_wday * MINUTES_A_DAY + local_time->tm_hour * 60 + local_time->tm_min;

	return !(hours->closed[at / 8] >> at % 8 & 1);
}
