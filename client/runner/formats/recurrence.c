#include "client/runner/formats/recurrence.h"

#include <strings.h>

#include "protocol/macros.h"

#define END ICAL_RECURRENCE_ARRAY_MAX

/* One of a rule's BY lists. */
struct list {
	const short *items;
	int count;
};

#define LIST_OF(array) list_of(array, ARRAY_LENGTH(array))

/* The hours, minutes or seconds that a period has, in order. */
struct clock_part {
	int values[60], count;
};

/*
 * A rule cuts time into periods of its frequency. A period's times are those of its days that pass
 * the BY lists, at each of its hours, minutes and seconds. BYSETPOS then chooses among them.
 */
struct expansion {
	const struct recurrence *recurrence;
	icalrecurrencetype_frequency frequency;
	int64_t interval;
	int week_start;
	struct list months, weeks, year_days, month_days, weekdays, hours, minutes, seconds, positions;
	short own_month, own_month_day, own_weekday; /* The start's, for lists that the rule omits. */
	int64_t days[366];
	int day_count;
	struct clock_part clock[3];
	long count; /* Of the times so far. */
	bool is_done;
};

static struct list list_of(const short *items, int capacity) {
	int count = 0;
	while (count < capacity && items[count] != END) {
		count++;
	}
	return (struct list){items, count};
}

/* An empty list allows all. A negative item counts from the end of `length`. */
static bool allows(struct list list, int number, int length) {
	for (int i = 0; i < list.count; i++) {
		if (list.items[i] == number ||
		    (list.items[i] < 0 && length + 1 + list.items[i] == number)) {
			return true;
		}
	}
	return !list.count;
}

static bool take_step(struct expansion *expansion) {
	expansion->is_done |= --*expansion->recurrence->steps_left < 0;
	return !expansion->is_done;
}

static int64_t week_start_of(const struct expansion *expansion, int64_t day) {
	return day - (civil_weekday(day) - expansion->week_start + 7) % 7;
}

/* A week belongs to the year that has its fourth day. */
static bool allows_week(const struct expansion *expansion, int64_t day) {
	int64_t middle = week_start_of(expansion, day) + 3;
	int year = civil_date_of(middle).year;
	int week = (int)(middle - civil_day(year, 1, 1)) / 7 + 1;
	return allows(expansion->weeks, week, week + (int)(civil_day(year, 12, 31) - middle) / 7);
}

/* The day is number `place` of `length`, in the month or year that an ordinal such as -1 is of. */
static bool allows_weekday(const struct expansion *expansion, int64_t day, int place, int length) {
	for (int i = 0; i < expansion->weekdays.count; i++) {
		short item = expansion->weekdays.items[i];
		int ordinal = expansion->frequency < ICAL_MONTHLY_RECURRENCE
		                  ? 0
		                  : icalrecurrencetype_day_position(item);
		if ((int)icalrecurrencetype_day_day_of_week(item) - ICAL_SUNDAY_WEEKDAY ==
		        civil_weekday(day) &&
		    (!ordinal || ordinal == (place + 6) / 7 || -ordinal == (length - place) / 7 + 1)) {
			return true;
		}
	}
	return !expansion->weekdays.count;
}

static bool allows_day(const struct expansion *expansion, int64_t day) {
	struct civil_date date = civil_date_of(day);
	if (!allows(expansion->months, date.month, 12)) {
		return false;
	}
	int64_t new_year = civil_day(date.year, 1, 1);
	int month_length = (int)(civil_day(date.year, date.month + 1, 1) - day) + date.day - 1;
	int year_day = (int)(day - new_year) + 1,
		year_length = (int)(civil_day(date.year + 1, 1, 1) - new_year);
	bool is_of_month = expansion->frequency == ICAL_MONTHLY_RECURRENCE || expansion->months.count;
	return allows(expansion->month_days, date.day, month_length) &&
	       allows(expansion->year_days, year_day, year_length) &&
	       (!expansion->weeks.count || allows_week(expansion, day)) &&
	       allows_weekday(expansion, day, is_of_month ? date.day : year_day,
	                      is_of_month ? month_length : year_length);
}

static int64_t time_at(const struct expansion *expansion, long index) {
	int64_t wall = 0, unit = 1;
	for (int part = 2; part >= 0; part--, unit *= 60) {
		wall += unit * expansion->clock[part].values[index % expansion->clock[part].count];
		index /= expansion->clock[part].count;
	}
	return wall + expansion->days[index] * DAY_SECONDS;
}

static void offer(struct expansion *expansion, int64_t wall) {
	const struct recurrence *recurrence = expansion->recurrence;
	if (!take_step(expansion) || wall <= recurrence->start) {
		return;
	}
	expansion->is_done =
		wall > recurrence->to ||
		(recurrence->rule->count && ++expansion->count > recurrence->rule->count) ||
		(wall >= recurrence->from && !recurrence->visit(recurrence->context, wall));
}

/* The first place after `place`, from 1 to `count`, that BYSETPOS chooses; or `count` + 1. */
static long next_position(const struct expansion *expansion, long place, long count) {
	long next = expansion->positions.count ? count + 1 : place + 1;
	for (int i = 0; i < expansion->positions.count; i++) {
		long chosen = expansion->positions.items[i];
		chosen += chosen < 0 ? count + 1 : 0;
		next = chosen > place ? MIN(next, chosen) : next;
	}
	return next;
}

static void offer_period(struct expansion *expansion) {
	const struct clock_part *clock = expansion->clock;
	long count = (long)expansion->day_count * clock[0].count * clock[1].count * clock[2].count;
	for (long place = 0;
	     !expansion->is_done && (place = next_position(expansion, place, count)) <= count;) {
		offer(expansion, time_at(expansion, place - 1));
	}
}

/* Numbers the days, weeks, months or years, whichever are the rule's periods. */
static int64_t period_of(const struct expansion *expansion, int64_t day) {
	struct civil_date date = civil_date_of(day);
	switch (expansion->frequency) {
	case ICAL_YEARLY_RECURRENCE:
		return date.year;
	case ICAL_MONTHLY_RECURRENCE:
		return (int64_t)date.year * 12 + date.month - 1;
	case ICAL_WEEKLY_RECURRENCE:
		return civil_divide(day + 4 - expansion->week_start, 7);
	default:
		return day;
	}
}

static int64_t first_day_of(const struct expansion *expansion, int64_t period) {
	switch (expansion->frequency) {
	case ICAL_YEARLY_RECURRENCE:
		return civil_day((int)period, 1, 1);
	case ICAL_MONTHLY_RECURRENCE:
		return civil_day((int)(period / 12), (int)(period % 12) + 1, 1);
	case ICAL_WEEKLY_RECURRENCE:
		return period * 7 - 4 + expansion->week_start;
	default:
		return period;
	}
}

/* The last of `first`, `first` + `step` and so on that is not past `wanted`. */
static int64_t skip_to(int64_t first, int64_t step, int64_t wanted) {
	return first + MAX(wanted - first, 0) / step * step;
}

/* With COUNT, all the times since the start have to be counted. */
static int64_t first_wanted(const struct recurrence *recurrence) {
	return recurrence->rule->count ? recurrence->start : MAX(recurrence->from, recurrence->start);
}

static void expand_days(struct expansion *expansion) {
	const struct recurrence *recurrence = expansion->recurrence;
	int64_t period =
		skip_to(period_of(expansion, civil_day_of(recurrence->start)), expansion->interval,
	            period_of(expansion, civil_day_of(first_wanted(recurrence))));
	int64_t last = period_of(expansion, civil_day_of(recurrence->to));
	for (; period <= last && !expansion->is_done; period += expansion->interval) {
		expansion->day_count = 0;
		int64_t end = first_day_of(expansion, period + 1);
		for (int64_t day = first_day_of(expansion, period); day < end && take_step(expansion);
		     day++) {
			if (allows_day(expansion, day)) {
				expansion->days[expansion->day_count++] = day;
			}
		}
		offer_period(expansion);
	}
}

/* For periods of an hour, a minute or a second, which fix that many parts of the clock. */
static void expand_within_days(struct expansion *expansion, int fixed_parts) {
	const struct recurrence *recurrence = expansion->recurrence;
	const struct list lists[] = {expansion->hours, expansion->minutes, expansion->seconds};
	const int units[] = {3600, 60, 1};
	int64_t unit = units[fixed_parts - 1], step = unit * expansion->interval;
	int64_t wall =
		skip_to(civil_divide(recurrence->start, unit) * unit, step, first_wanted(recurrence));
	expansion->day_count = 1;
	while (wall <= recurrence->to && take_step(expansion)) {
		int64_t day = expansion->days[0] = civil_day_of(wall);
		int64_t barred = allows_day(expansion, day) ? 0 : DAY_SECONDS;
		for (int part = 0; part < fixed_parts && !barred; part++) {
			int value = (int)(wall - day * DAY_SECONDS) / units[part] % 60;
			expansion->clock[part].values[0] = value;
			expansion->clock[part].count = 1;
			barred = allows(lists[part], value, 0) ? 0 : units[part];
		}
		if (barred) {
			wall = skip_to(wall, step, (civil_divide(wall, barred) + 1) * barred - 1);
		} else {
			offer_period(expansion);
		}
		wall += step;
	}
}

static void init_clock_part(struct clock_part *part, struct list list, int own, int limit) {
	for (int value = 0; value < limit; value++) {
		if (list.count ? allows(list, value, 0) : value == own) {
			part->values[part->count++] = value;
		}
	}
}

/* What the rule leaves open is as in the start. */
static void take_defaults(struct expansion *expansion) {
	int64_t day = civil_day_of(expansion->recurrence->start);
	struct civil_date date = civil_date_of(day);
	expansion->own_month = (short)date.month;
	expansion->own_month_day = (short)date.day;
	expansion->own_weekday = (short)(ICAL_SUNDAY_WEEKDAY + civil_weekday(day));
	bool names_days =
		expansion->year_days.count || expansion->month_days.count || expansion->weekdays.count;
	if (!names_days && (expansion->frequency == ICAL_WEEKLY_RECURRENCE || expansion->weeks.count)) {
		expansion->weekdays = (struct list){&expansion->own_weekday, 1};
	} else if (!names_days && expansion->frequency >= ICAL_MONTHLY_RECURRENCE) {
		expansion->month_days = (struct list){&expansion->own_month_day, 1};
		if (expansion->frequency == ICAL_YEARLY_RECURRENCE && !expansion->months.count) {
			expansion->months = (struct list){&expansion->own_month, 1};
		}
	}
	if (expansion->recurrence->is_date) {
		expansion->hours = expansion->minutes = expansion->seconds = (struct list){0};
	}
	int second = (int)(expansion->recurrence->start - day * DAY_SECONDS);
	init_clock_part(&expansion->clock[0], expansion->hours, second / 3600, 24);
	init_clock_part(&expansion->clock[1], expansion->minutes, second / 60 % 60, 60);
	init_clock_part(&expansion->clock[2], expansion->seconds, second % 60, 60);
}

bool recurrence_expand(const struct recurrence *recurrence) {
	const struct icalrecurrencetype *rule = recurrence->rule;
	struct expansion expansion = {
		recurrence,
		rule->freq,
		MAX(rule->interval, 1),
		rule->week_start == ICAL_NO_WEEKDAY ? 1 : (int)rule->week_start - ICAL_SUNDAY_WEEKDAY,
		LIST_OF(rule->by_month),
		LIST_OF(rule->by_week_no),
		LIST_OF(rule->by_year_day),
		LIST_OF(rule->by_month_day),
		LIST_OF(rule->by_day),
		LIST_OF(rule->by_hour),
		LIST_OF(rule->by_minute),
		LIST_OF(rule->by_second),
		LIST_OF(rule->by_set_pos),
		.count = 1,
	};
	take_defaults(&expansion);
	if (rule->freq < ICAL_DAILY_RECURRENCE) {
		expand_within_days(&expansion, ICAL_DAILY_RECURRENCE - (int)rule->freq);
	} else {
		expand_days(&expansion);
	}
	return *recurrence->steps_left >= 0;
}

bool recurrence_is_supported(const struct icalrecurrencetype *rule) {
	return rule->freq <= ICAL_YEARLY_RECURRENCE && rule->count >= 0 &&
	       (!rule->rscale ||
	        (strcasecmp(rule->rscale, "gregorian") == 0 && rule->skip == ICAL_SKIP_OMIT));
}

bool recurrence_is_daily_at_most(const struct icalrecurrencetype *rule) {
	return rule->freq >= ICAL_DAILY_RECURRENCE && LIST_OF(rule->by_hour).count < 2 &&
	       LIST_OF(rule->by_minute).count < 2 && LIST_OF(rule->by_second).count < 2;
}

bool wall_time_of(struct icaltimetype time, int64_t *wall) {
	if (time.year < 1 || time.year > 9999 || time.month < 1 || time.month > 12 || time.day < 1 ||
	    time.day > civil_day(time.year, time.month + 1, 1) - civil_day(time.year, time.month, 1)) {
		return false;
	}
	*wall = civil_day(time.year, time.month, time.day) * DAY_SECONDS;
	if (time.is_date) {
		return true;
	}
	*wall += 3600 * (int64_t)time.hour + 60 * (int64_t)time.minute + time.second;
	return (unsigned)time.hour <= 24 && (unsigned)time.minute < 60 && (unsigned)time.second <= 60;
}
