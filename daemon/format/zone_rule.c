#include "format/zone_rule.h"

#include <string.h>

#include "format/calendar.h"

static bool skip(const char **text, char character) {
	bool found = **text == character;
	*text += found;
	return found;
}

static bool scan_number(const char **text, int low, int high, int *number) {
	const char *start = *text;
	for (*number = 0; **text >= '0' && **text <= '9' && *number <= high; ++*text) {
		*number = 10 * *number + **text - '0';
	}
	return *text > start && *number >= low && *number <= high;
}

/* Letters, or anything between angle brackets, as in <+0545>. */
static bool scan_name(const char **text, char *name, size_t bytes) {
	bool quoted = skip(text, '<');
	size_t length = strcspn(*text, quoted ? ">\n" : "0123456789+-,\n");
	if (length == 0 || length >= bytes) {
		return false;
	}
	memcpy(name, *text, length);
	name[length] = '\0';
	*text += length;
	return !quoted || skip(text, '>');
}

/* [+-]h[:mm[:ss]] */
static bool scan_time(const char **text, int *time) {
	int sign = !skip(text, '+') && skip(text, '-') ? -1 : 1, hours, minutes = 0, seconds = 0;
	bool valid = scan_number(text, 0, 167, &hours) &&
	             (!skip(text, ':') || scan_number(text, 0, 59, &minutes)) &&
	             (!skip(text, ':') || scan_number(text, 0, 59, &seconds));
	*time = sign * (hours * HOUR_SECONDS + minutes * MINUTE_SECONDS + seconds);
	return valid;
}

/* POSIX counts hours west of Greenwich. */
static bool scan_offset(const char **text, int *offset) {
	bool valid = scan_time(text, offset);
	*offset = -*offset;
	return valid;
}

static bool scan_date(const char **text, struct zone_change *change) {
	if (skip(text, 'M')) {
		return scan_number(text, 1, 12, &change->month) && skip(text, '.') &&
		       scan_number(text, 1, 5, &change->week) && skip(text, '.') &&
		       scan_number(text, 0, 6, &change->day);
	}
	change->julian = skip(text, 'J');
	bool valid = scan_number(text, change->julian, 365, &change->day);
	change->day -= change->julian;
	return valid;
}

static bool scan_change(const char **text, struct zone_change *change) {
	change->seconds = 2 * HOUR_SECONDS;
	return skip(text, ',') && scan_date(text, change) &&
	       (!skip(text, '/') || scan_time(text, &change->seconds));
}

static bool is_end(const char *text) {
	return *text == '\0' || *text == '\n';
}

bool zone_rule_parse(struct zone_rule *rule, const char *text) {
	*rule = (struct zone_rule){0};
	if (!scan_name(&text, rule->standard_name, sizeof rule->standard_name) ||
	    !scan_offset(&text, &rule->standard_offset)) {
		return false;
	}
	rule->daylight_offset = rule->standard_offset + HOUR_SECONDS;
	return is_end(text) ||
	       (scan_name(&text, rule->daylight_name, sizeof rule->daylight_name) &&
	        (*text == ',' || scan_offset(&text, &rule->daylight_offset)) &&
	        scan_change(&text, &rule->start) && scan_change(&text, &rule->end) && is_end(text));
}

/* `year` is counted from 1970. */
static int64_t find_day(const struct zone_change *change, int64_t year) {
	if (change->month == 0) {
		const int march = 31 + 28;
		return change->julian && change->day >= march
		           ? calendar_month_start(12 * year + 2) + change->day - march
		           : calendar_month_start(12 * year) + change->day;
	}
	int64_t month = 12 * year + change->month - 1, first = calendar_month_start(month);
	int64_t day = first + (change->day - calendar_weekday(first) + 7) % 7 + 7 * (change->week - 1);
	return day < calendar_month_start(month + 1) ? day : day - 7;
}

/* When the change last happened, at or before `moment`. `offset` holds until it happens. */
static int64_t find_latest(const struct zone_change *change, int offset, int64_t moment) {
	for (int64_t year = calendar_divide(moment, MEAN_YEAR_SECONDS) + 1;; year--) {
		int64_t time = find_day(change, year) * DAY_SECONDS + change->seconds - offset;
		if (time <= moment) {
			return time;
		}
	}
}

struct zone_period zone_rule_period(const struct zone_rule *rule, int64_t moment) {
	if (*rule->daylight_name && find_latest(&rule->start, rule->standard_offset, moment) >=
	                                find_latest(&rule->end, rule->daylight_offset, moment)) {
		return (struct zone_period){rule->daylight_offset, true, rule->daylight_name};
	}
	return (struct zone_period){rule->standard_offset, false, rule->standard_name};
}
