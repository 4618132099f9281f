#include "protocol/quantity.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "protocol/ansi.h"
#include "protocol/words.h"

#define DAY_SECONDS 86400.0
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define TIME_TEXT_BYTES 96

static bool take_digits(const char **text, int count, int *number) {
	int total = 0;
	for (int i = 0; i < count; i++) {
		if (!isdigit((unsigned char)(*text)[i])) {
			return false;
		}
		total = 10 * total + (*text)[i] - '0';
	}
	*text += count;
	*number = total;
	return true;
}

static bool take(const char **text, char character) {
	bool found = toupper((unsigned char)**text) == character;
	*text += found;
	return found;
}

/* Days since 1970. Unlike timegm, it is right past 2038 where time_t has 32 bits. */
static double days_since_epoch(int year, int month, int day) {
	/* Years that start in March end with their leap day. */
	year -= month <= 2;
	int leap_days = year / 4 - year / 100 + year / 400;
	int days_before_month = (153 * ((month + 9) % 12) + 2) / 5;
	return 365.0 * year + leap_days + days_before_month + day - 719469;
}

static bool date_exists(int year, int month, int day) {
	return year >= 1 && month >= 1 && month <= 12 && day >= 1 &&
	       days_since_epoch(year, month, day) <
	           days_since_epoch(year + month / 12, month % 12 + 1, 1);
}

/* 2024-03-31, or 20240331 if a time follows. */
static bool scan_date(const char **text, struct tm *date) {
	int year, month, day;
	if (!take_digits(text, 4, &year)) {
		return false;
	}
	bool dashes = take(text, '-');
	if (!take_digits(text, 2, &month) || take(text, '-') != dashes || !take_digits(text, 2, &day)) {
		return false;
	}
	*date =
		(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day, .tm_isdst = -1};
	return (dashes || **text == 'T') && date_exists(year, month, day);
}

static bool scan_time_of_day(const char **text, struct tm *date, double *fraction) {
	if (!take_digits(text, 2, &date->tm_hour)) {
		return false;
	}
	bool colons = take(text, ':');
	if ((colons || isdigit((unsigned char)**text)) && !take_digits(text, 2, &date->tm_min)) {
		return false;
	}
	if (colons ? take(text, ':') : isdigit((unsigned char)**text)) {
		if (!take_digits(text, 2, &date->tm_sec)) {
			return false;
		}
		if ((**text == '.' || **text == ',') && isdigit((unsigned char)(*text)[1])) {
			double place = 1;
			for (++*text; isdigit((unsigned char)**text); ++*text) {
				place /= 10;
				*fraction += place * (**text - '0');
			}
		}
	}
	bool midnight = date->tm_hour == 24 && date->tm_min == 0 && date->tm_sec == 0;
	return (date->tm_hour < 24 || midnight) && date->tm_min < 60 && date->tm_sec <= 60;
}

/* Z, UTC, +02, +0200 or +02:00. Only a zone's name may follow an offset, as in Go's +0200 CEST. */
static bool parse_offset(const char *text, int *seconds) {
	int hours, minutes = 0, sign = *text == '-' ? -1 : 1;
	if (words_equal(text, "z") || words_equal(text, "utc") || words_equal(text, "gmt")) {
		*seconds = 0;
		return true;
	}
	if (!(take(&text, '+') || take(&text, '-')) || !take_digits(&text, 2, &hours)) {
		return false;
	}
	if ((take(&text, ':') || isdigit((unsigned char)*text)) && !take_digits(&text, 2, &minutes)) {
		return false;
	}
	*seconds = sign * (3600 * hours + 60 * minutes);
	text = words_skip_space(text);
	return hours < 24 && minutes < 60 && !*words_skip_space(text + strspn(text, CAPITALS));
}

static bool parse_iso(const char *at, double *epoch) {
	struct tm date;
	double fraction = 0;
	if (!scan_date(&at, &date)) {
		return false;
	}
	if (*words_skip_space(at) &&
	    !((take(&at, 'T') || take(&at, ' ')) && scan_time_of_day(&at, &date, &fraction))) {
		return false;
	}
	at = words_skip_space(at);
	if (!*at) {
		time_t local = mktime(&date);
		*epoch = (double)local + fraction;
		return local != -1;
	}
	int offset;
	if (!parse_offset(at, &offset)) {
		return false;
	}
	*epoch = DAY_SECONDS * days_since_epoch(date.tm_year + 1900, date.tm_mon + 1, date.tm_mday) +
	         3600 * date.tm_hour + 60 * date.tm_min + date.tm_sec - offset + fraction;
	return true;
}

/* Rewrites a time with the English name of its month in ISO 8601. Its words may be in any order. */
static bool rewrite_as_iso(char *text, char iso[TIME_TEXT_BYTES]) {
	static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun", "jul",
	                                     "aug", "sep", "oct", "nov", "dec", NULL};
	const char *year = NULL, *day = NULL, *clock = NULL, *zone = NULL;
	int month = -1;
	char *rest;
	for (char *word = strtok_r(text, " ,\r\n", &rest); word;
	     word = strtok_r(NULL, " ,\r\n", &rest)) {
		size_t digits = strspn(word, "0123456789");
		const char **place = !digits               ? &zone
		                     : word[digits] == ':' ? &clock
		                     : digits == 4         ? &year
		                                           : &day;
		if (!digits && month < 0) {
			month = words_take_any(&(const char *){word}, months);
			if (month < 0) {
				return false;
			}
		} else if (*place) {
			return false;
		} else {
			*place = word;
		}
	}
	return year && day && clock && month >= 0 &&
	       snprintf(iso, TIME_TEXT_BYTES, "%s-%02d-%s%sT%s %s", year, month + 1, day[1] ? "" : "0",
	                day, clock, zone ? zone : "") < TIME_TEXT_BYTES;
}

bool quantity_parse_time(const char *text, double *epoch) {
	static const char *const weekdays[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun", NULL};
	char plain[TIME_TEXT_BYTES], iso[TIME_TEXT_BYTES];
	if (ansi_strip(plain, sizeof plain, words_skip_space(text)) >= sizeof plain - 4) {
		return false;
	}
	/* openssl writes notAfter= first, and systemd the day of the week. */
	const char *equals = strchr(plain, '='), *at = equals ? equals + 1 : plain;
	words_take_any(&at, weekdays);
	at = words_skip_space(at);
	return parse_iso(at, epoch) ||
	       (rewrite_as_iso(plain + (at - plain), iso) && parse_iso(iso, epoch));
}
