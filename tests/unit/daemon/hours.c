#include "kiosk/hours.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"

enum {
	SUN,
	MON,
	TUE,
	WED,
	THU,
	FRI,
	SAT
};

static struct hours hours;

static int parse(const char *text)
{
	struct problem problem;

	return field_hours(&(struct field){.name = "hours", .word = "always"}, text, &hours,
			   &problem);
}

static bool is_open(int day, int hour, int minute)
{
	return hours_are_open(&hours,
			      &(struct tm){.tm_wday = day, .tm_hour = hour, .tm_min = minute});
}

static int minutes_open(void)
{
	int count = 0;

	for (int at = 0; at < MINUTES_A_WEEK; at++)
		count += is_open(at / MINUTES_A_DAY, at / 60 % 24, at % 60);
	return count;
}

static void a_span_holds_its_first_minute_and_not_its_last(void **state)
{
	assert_int_equal(parse("Tue-Fri 10:00-18:00, Sat-Sun 11:00-17:00"), 0);
	assert_true(is_open(TUE, 10, 0) && is_open(FRI, 17, 59) && is_open(SUN, 11, 0));
	assert_false(is_open(TUE, 9, 59) || is_open(FRI, 18, 0) || is_open(MON, 12, 0) ||
		     is_open(SAT, 10, 30));
	assert_int_equal(minutes_open(), 60 * (4 * 8 + 2 * 6));
}

static void a_night_belongs_to_the_day_on_which_it_starts(void **state)
{
	assert_int_equal(parse("Fri-Sat 22:00-02:30"), 0);
	assert_true(is_open(SAT, 1, 0) && is_open(SUN, 2, 29));
	assert_false(is_open(FRI, 1, 0) || is_open(SUN, 2, 30) || is_open(SUN, 23, 0));
}

static void hours_may_be_typed_in_many_ways(void **state)
{
	static const struct {
		const char *text;
		int minutes;
	} cases[] = {
		{"always", MINUTES_A_WEEK},
		{"", MINUTES_A_WEEK},
		{"0:00-24:00", MINUTES_A_WEEK},
		{"9:00-10:00", 7 * 60},
		{"MONDAY - tues  9:00 \u2013 9:30,", 60},
		{"Mon, Wed 9:00-12:00, 14:00-17:00", 12 * 60},
		{"Sat 20:00-00:00; Sat 23:00-01:00", 5 * 60},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(parse(cases[i].text), 0);
		assert_int_equal(minutes_open(), cases[i].minutes);
	}
}

static void a_mistake_is_refused_and_changes_nothing(void **state)
{
	static const char *const wrong[] = {
		"Mon",         "Mo 9:00-10:00",   "Mon 9-17",       "Mon 9:00",
		"9:00-9:00",   "9:60-10:00",      "24:00-1:00",     "9:00-24:01",
		"9:00-5:00pm", "Mon- 9:00-10:00", "9:00-10:00 Mon", "Mondays 9:00-10:00",
		",",           "109:00-10:00",    "never"};

	assert_int_equal(parse("Sun 1:00-2:00"), 0);
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_int_equal(parse(wrong[i]), -EINVAL);
	assert_int_equal(minutes_open(), 60);
}

/* Real minutes of opening in the day that starts at `midnight`, by a zone's own rule. */
static int minutes_open_from(time_t midnight)
{
	int count = 0;

	for (time_t now = midnight; now < midnight + 20 * 3600; now += 60) {
		struct tm local;

		count += hours_are_open(&hours, localtime_r(&now, &local));
	}
	return count;
}

static void hours_follow_the_wall_when_the_clocks_change(void **state)
{
	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
	tzset();
	assert_int_equal(parse("Sun 01:00-04:00"), 0);
	assert_int_equal(minutes_open_from(1806188400), 2 * 60); /* 28 March 2027 */
	assert_int_equal(minutes_open_from(1824933600), 4 * 60); /* 31 October 2027 */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_span_holds_its_first_minute_and_not_its_last),
		cmocka_unit_test(a_night_belongs_to_the_day_on_which_it_starts),
		cmocka_unit_test(hours_may_be_typed_in_many_ways),
		cmocka_unit_test(a_mistake_is_refused_and_changes_nothing),
		cmocka_unit_test(hours_follow_the_wall_when_the_clocks_change),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
