#include "client/runner/formats/civil.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From 1 March of the year 0. Years that start in March have their leap day at the end. */
#define DAYS_BEFORE_1970 719468
#define DAYS_IN_400_YEARS 146097

static int64_t days_before_march(int64_t year) {
	return 365 * year + civil_divide(year, 4) - civil_divide(year, 100) + civil_divide(year, 400);
}

/* From March on, the lengths of months repeat after five months of 153 days. */
static int days_before_month(int months_since_march) {
	return (153 * months_since_march + 2) / 5;
}

int64_t civil_day(int year, int month, int day) {
	int64_t months = (int64_t)year * 12 + month - 3, years = civil_divide(months, 12);
	return days_before_march(years) + days_before_month((int)(months - 12 * years)) + day - 1 -
	       DAYS_BEFORE_1970;
}

struct civil_date civil_date_of(int64_t day) {
	day += DAYS_BEFORE_1970;
	int64_t year = civil_divide(day * 400, DAYS_IN_400_YEARS) + 1;
	while (days_before_march(year) > day) {
		year--;
	}
	int of_year = (int)(day - days_before_march(year)), month = (5 * of_year + 2) / 153;
	return (struct civil_date){(int)year + (month >= 10), (month + 2) % 12 + 1,
	                           of_year - days_before_month(month) + 1};
}

char *civil_format_day(char text[CIVIL_TEXT_BYTES], int64_t day) {
	struct civil_date date = civil_date_of(day);
	snprintf(text, CIVIL_TEXT_BYTES, "%04d-%02d-%02d", date.year, date.month, date.day);
	return text;
}

char *civil_format_instant(char text[CIVIL_TEXT_BYTES], int64_t instant, int offset_seconds) {
	int minutes = offset_seconds / 60;
	int64_t wall = instant + 60 * (int64_t)minutes;
	int second = (int)(wall - civil_day_of(wall) * DAY_SECONDS);
	size_t used = strlen(civil_format_day(text, civil_day_of(wall)));
	snprintf(text + used, CIVIL_TEXT_BYTES - used, "T%02d:%02d:%02d%c%02d:%02d", second / 3600,
	         second / 60 % 60, second % 60, minutes < 0 ? '-' : '+', abs(minutes) / 60,
	         abs(minutes) % 60);
	return text;
}
