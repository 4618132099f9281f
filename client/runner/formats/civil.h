#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * The Gregorian calendar. A day counts from 1 January 1970. A wall time counts seconds from that
 * day's midnight as a clock on the wall shows them, with no zone. An instant counts them in UTC.
 */

#define DAY_SECONDS 86400

struct civil_date {
	int year, month, day; /* Each from 1. */
};

/* A month past 12 is in the next year. */
int64_t civil_day(int year, int month, int day);
struct civil_date civil_date_of(int64_t day);

/* Rounds down, also below zero. */
static inline int64_t civil_divide(int64_t number, int64_t divisor) {
	return number / divisor - (number % divisor < 0);
}

static inline int64_t civil_day_of(int64_t wall) {
	return civil_divide(wall, DAY_SECONDS);
}

/* 0 is Sunday. */
static inline int civil_weekday(int64_t day) {
	return (int)(day + 4 - 7 * civil_divide(day + 4, 7));
}

#define CIVIL_TEXT_BYTES 64

/* In ISO 8601. These return `text`. */
char *civil_format_day(char text[CIVIL_TEXT_BYTES], int64_t day);
char *civil_format_instant(char text[CIVIL_TEXT_BYTES], int64_t instant, int offset_seconds);
