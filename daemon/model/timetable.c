#include "model/timetable.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "format/calendar.h"
#include "protocol/words.h"

/* 2020. A clock that says less has not been set, as on a board with no battery. */
#define EARLIEST_TRUE_TIME 1577836800

/* Dates compare as the number YYYYMMDD. One that comes back each year has no YYYY. */
#define YEAR_UNIT 10000

struct range {
	int first, last;
};

/* Reads from `fewest` to `most` digits. */
static bool scan_digits(const char **text, int fewest, int most, int *number) {
	int count = 0;
	for (*number = 0; count < most && isdigit((unsigned char)**text); count++) {
		*number = *number * 10 + *(*text)++ - '0';
	}
	return count >= fewest && !isdigit((unsigned char)**text);
}

static bool take(const char **text, const char *mark) {
	bool found = strncmp(*text, mark, strlen(mark)) == 0;
	*text += found ? strlen(mark) : 0;
	return found;
}

static bool scan_date(const char **text, int *date) {
	int year = 0, month, day;
	if (strspn(*text, "0123456789") == 4 &&
	    !(scan_digits(text, 4, 4, &year) && year > 0 && take(text, "-"))) {
		return false;
	}
	if (!scan_digits(text, 2, 2, &month) || !take(text, "-") || !scan_digits(text, 2, 2, &day) ||
	    month < 1 || month > 12) {
		return false;
	}
	int64_t months = ((year ? year : 2000) - 1970) * 12 + month - 1;
	*date = year * YEAR_UNIT + month * 100 + day;
	return day >= 1 && day <= calendar_month_start(months + 1) - calendar_month_start(months);
}

/* Sunday is 0. A name may be cut down to two letters. */
static bool scan_day(const char **text, int *day) {
	static const char *const names[] = {"sunday",   "monday", "tuesday", "wednesday",
	                                    "thursday", "friday", "saturday"};
	size_t length = 0;
	while (isalpha((unsigned char)(*text)[length])) {
		length++;
	}
	for (*day = 0; length >= 2 && *day < 7; ++*day) {
		if (strncasecmp(*text, names[*day], length) == 0) {
			*text += length;
			return true;
		}
	}
	return false;
}

/* In seconds since midnight. */
static bool scan_time(const char **text, int *seconds) {
	int hour, minute = 0;
	if (!scan_digits(text, 1, 2, &hour) || (take(text, ":") && !scan_digits(text, 2, 2, &minute))) {
		return false;
	}
	*text = words_skip_space(*text);
	int half = words_take_any(text, (const char *const[]){"am", "pm", NULL});
	*seconds = (half < 0 ? hour : hour % 12 + 12 * half) * HOUR_SECONDS + minute * MINUTE_SECONDS;
	return minute < 60 && *seconds <= DAY_SECONDS && (half < 0 || (hour >= 1 && hour <= 12));
}

static bool take_range_mark(const char **text) {
	*text = words_skip_space(*text);
	bool found = take(text, "..") || take(text, "-") || take(text, "–");
	*text = words_skip_space(*text);
	return found;
}

static bool scan_range(const char *text, bool (*scan)(const char **, int *), struct range *range) {
	text = words_skip_space(text);
	if (!scan(&text, &range->first)) {
		return false;
	}
	range->last = range->first;
	return (!take_range_mark(&text) || scan(&text, &range->last)) && !*words_skip_space(text);
}

/* Either end may be left open, unless the dates come back each year. */
static bool parse_dates(const char *text, struct range *range) {
	if (scan_range(text, scan_date, range)) {
		return range->first < YEAR_UNIT ? range->last < YEAR_UNIT : range->last >= range->first;
	}
	text = words_skip_space(text);
	bool has_no_start = take(&text, "..");
	int date;
	if (!scan_date(&text, &date) || date < YEAR_UNIT || !(has_no_start || take(&text, ".."))) {
		return false;
	}
	*range = has_no_start ? (struct range){YEAR_UNIT, date} : (struct range){date, INT_MAX};
	return !*words_skip_space(text);
}

static bool parse_days(const char *text, struct range *range) {
	return scan_range(text, scan_day, range);
}

static bool parse_hours(const char *text, struct range *range) {
	return scan_range(text, scan_time, range) && range->first != range->last &&
	       range->first < DAY_SECONDS;
}

bool timetable_check(const struct record *page, struct error *error) {
	static const struct {
		enum field_id field;
		bool (*parse)(const char *text, struct range *range);
		const char *expected;
	} lists[] = {
		{F_PAGE_DATES, parse_dates,
	     "real dates in rising order, such as 2026-12-20..2027-01-06, or 12-24 for every year"},
		{F_PAGE_DAYS, parse_days, "days of the week, such as mon-fri or sat,sun"},
		{F_PAGE_HOURS, parse_hours, "a start and an end, such as 15:00..17:00"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(lists); i++) {
		const char *name = fields[lists[i].field].name;
		value_for_each(item, record_get(page, lists[i].field)) {
			if (!lists[i].parse(value_text(item), &(struct range){0})) {
				return error_set(error, ERROR_BAD_VALUE, name, "%s must be %s, got \"%s\"", name,
				                 lists[i].expected, value_text(item));
			}
		}
	}
	return true;
}

/* A range whose end is before its start goes round, as from Friday to Monday. */
static bool range_has(struct range range, int value) {
	return range.first <= range.last ? range.first <= value && value <= range.last
	                                 : range.first <= value || value <= range.last;
}

/* `day` counts from 1970. */
static bool is_due_on(const struct record *page, int64_t day) {
	struct tm parts;
	gmtime_r(&(time_t){day * DAY_SECONDS}, &parts);
	int date = (parts.tm_year + 1900) * YEAR_UNIT + (parts.tm_mon + 1) * 100 + parts.tm_mday;
	bool has_date = !record_find(page, F_PAGE_DATES), has_day = !record_find(page, F_PAGE_DAYS);
	struct range range;
	value_for_each(item, record_get(page, F_PAGE_DATES)) {
		has_date |= parse_dates(value_text(item), &range) &&
		            range_has(range, range.first < YEAR_UNIT ? date % YEAR_UNIT : date);
	}
	value_for_each(item, record_get(page, F_PAGE_DAYS)) {
		has_day |= parse_days(value_text(item), &range) && range_has(range, parts.tm_wday);
	}
	return has_date && has_day;
}

static long local_offset(double wall) {
	struct tm parts = {0};
	localtime_r(&(time_t){(time_t)wall}, &parts);
	return parts.tm_gmtoff;
}

/* Hours that pass midnight belong to the day on which they begin. */
static bool is_due_at(const struct record *page, int64_t day, int second, int *next_second) {
	bool due = !record_find(page, F_PAGE_HOURS) && is_due_on(page, day);
	value_for_each(item, record_get(page, F_PAGE_HOURS)) {
		struct range range = {0};
		parse_hours(value_text(item), &range);
		bool overnight = range.last < range.first;
		due |= second >= range.first && (overnight || second < range.last) && is_due_on(page, day);
		due |= overnight && second < range.last && is_due_on(page, day - 1);
		*next_second = range.first > second ? MIN(*next_second, range.first) : *next_second;
		*next_second = range.last > second ? MIN(*next_second, range.last) : *next_second;
	}
	return due;
}

bool timetable_is_due(const struct record *page, double wall, double *steady_for) {
	if (!record_find(page, F_PAGE_DATES) && !record_find(page, F_PAGE_DAYS) &&
	    !record_find(page, F_PAGE_HOURS)) {
		return true;
	}
	if (wall < EARLIEST_TRUE_TIME) {
		return false;
	}
	long offset = local_offset(wall);
	int64_t local = (int64_t)wall + offset;
	int second = (int)(local % DAY_SECONDS), next_second = DAY_SECONDS;
	bool due = is_due_at(page, local / DAY_SECONDS, second, &next_second);
	/* Where daylight saving time begins or ends before that, the answer holds only until then. */
	int same = 0, end = next_second - second;
	bool shifts = local_offset(wall + end) != offset;
	while (shifts && end - same > 1) {
		int middle = (same + end) / 2;
		*(local_offset(wall + middle) == offset ? &same : &end) = middle;
	}
	*steady_for = fmin(*steady_for, floor(wall) + end - wall);
	return due;
}
