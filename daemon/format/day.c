#include "format/day.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/calendar.h"
#include "format/translation.h"

/* A date that is further from today than this has its year. */
#define NEAR_DAYS 180

static struct tm local_time(int64_t moment) {
	struct tm time = {.tm_zone = ""};
	localtime_r(&(time_t){(time_t)moment}, &time);
	return time;
}

int64_t day_of(double moment) {
	int64_t second = (int64_t)floor(moment);
	return calendar_divide(second + local_time(second).tm_gmtoff, DAY_SECONDS);
}

double day_start(int64_t day) {
	/* Midnight has the offset either of the day before or of the day after. */
	int64_t midnight = day * DAY_SECONDS;
	int64_t by_earlier = midnight - local_time(midnight - DAY_SECONDS).tm_gmtoff;
	int64_t by_later = midnight - local_time(midnight + DAY_SECONDS).tm_gmtoff;
	double first = (double)MIN(by_earlier, by_later);
	return day_of(first) >= day ? first : (double)MAX(by_earlier, by_later);
}

struct tm day_date(int64_t day) {
	return local_time((int64_t)day_start(day));
}

char *day_format(char *out, size_t bytes, const char *format, const struct locale *locale,
                 const struct tm *time) {
	size_t length = locale && locale->handle ? strftime_l(out, bytes, format, time, locale->handle)
	                                         : strftime(out, bytes, format, time);
	out[length] = '\0';
	return out;
}

void day_write(char *out, size_t bytes, const struct locale *locale, int64_t day, int64_t today) {
	static const char *const names[] = {"Yesterday", "Today", "Tomorrow"};
	bool has_words = !locale || !locale->is_foreign || locale->language;
	if (has_words && llabs(day - today) <= 1) {
		snprintf(out, bytes, "%s", translate(locale, names[day - today + 1]));
		return;
	}
	struct tm date = day_date(day);
	size_t length = strlen(day_format(out, bytes, locale_date_format(locale, true), locale, &date));
	if (llabs(day - today) > NEAR_DAYS) {
		snprintf(out + length, bytes - length, " %d", date.tm_year + 1900);
	}
}

int64_t day_next_change(int64_t day, int64_t today) {
	return day - today > NEAR_DAYS ? day - NEAR_DAYS : MAX(day - 1, today + 1);
}

void day_write_time(char *out, size_t bytes, const struct locale *locale, double moment) {
	struct tm time = local_time((int64_t)floor(moment));
	day_format(out, bytes, locale && locale->has_am_pm ? "%-I:%M %p" : "%H:%M", locale, &time);
}
