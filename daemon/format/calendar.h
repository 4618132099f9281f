#pragma once

#include <stdint.h>

/* Arithmetic on the Gregorian calendar, with no zone. Days are counted from 1 January 1970. */

#define MINUTE_SECONDS 60
#define HOUR_SECONDS 3600
#define DAY_SECONDS 86400
#define MEAN_YEAR_SECONDS 31556952

/* Rounds down, where `/` would round a date before 1970 up. `divisor` is positive. */
static inline int64_t calendar_divide(int64_t number, int64_t divisor) {
	return number / divisor - (number % divisor < 0);
}

/* The first day of a month, which is counted from January 1970. */
static inline int64_t calendar_month_start(int64_t month) {
	/* In years that begin in March, the leap day comes last and moves no month. */
	int64_t since_march = month + 1970 * 12 - 2, year = calendar_divide(since_march, 12);
	int64_t leap_days =
		calendar_divide(year, 4) - calendar_divide(year, 100) + calendar_divide(year, 400);
	return 365 * year + leap_days + (153 * (since_march - 12 * year) + 2) / 5 - 719468;
}

/* 0 is Sunday. */
static inline int calendar_weekday(int64_t day) {
	return (int)(day + 4 - 7 * calendar_divide(day + 4, 7));
}
