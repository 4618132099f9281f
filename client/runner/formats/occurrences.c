#include "client/runner/formats/occurrences.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/formats/recurrence.h"
#include "protocol/macros.h"

/* So that one rule cannot use up the steps of all the others. */
#define MAX_STEPS_OF_EVENT 300000

/* More than a wall time and its instant ever differ. */
#define MARGIN_SECONDS (2 * DAY_SECONDS)

/* An event with a RECURRENCE-ID, and the occurrence that it stands for. */
struct change {
	int64_t key;
	const struct event *event;
};

/* A repeating event, with what takes occurrences out of it. */
struct series {
	struct occurrences *all;
	const struct event *master;
	bool is_keyed_by_day;
	struct buffer changes, future_changes;       /* Of struct change, in order. */
	struct buffer excepted_times, excepted_days; /* Of int64_t, in order. */
	struct buffer found;                         /* Of struct occurrence. */
	int64_t since;
	int64_t last_instant; /* Of the rule that is being expanded. */
};

static int compare(int64_t a, int64_t b) {
	return (a > b) - (a < b);
}

/* Also for a struct change, which starts with its key. */
static int compare_keys(const void *left, const void *right) {
	return compare(*(const int64_t *)left, *(const int64_t *)right);
}

static void sort(struct buffer *list, size_t size, int (*order)(const void *, const void *)) {
	if (list->length) {
		qsort(list->data, list->length / size, size, order);
	}
}

static bool has_key(const struct buffer *list, size_t size, int64_t key) {
	return list->length && bsearch(&key, list->data, list->length / size, size, compare_keys);
}

static struct occurrence occurrence_at(const struct event *event, struct moment start,
                                       struct length length) {
	int64_t end =
		zone_instant_of(start.zone, start.wall + length.days * DAY_SECONDS) + length.seconds;
	return (struct occurrence){moment_instant(start), end, start.is_date, event->is_private, event};
}

static bool overlaps(struct occurrence occurrence, int64_t since, int64_t until) {
	return occurrence.start < until && (occurrence.end > since || occurrence.start >= since);
}

/* The wall time of a moment, where the series takes place. */
static int64_t wall_in_series(const struct series *series, struct moment moment) {
	struct moment start = series->master->start;
	if (start.is_date) {
		/* A midnight that was written in UTC is up to half a day from its date. */
		int64_t shift = moment.zone == &zone_utc ? DAY_SECONDS / 2 : 0;
		return civil_day_of(moment.wall + shift) * DAY_SECONDS;
	}
	if (moment.is_date) {
		return moment.wall + start.wall - civil_day_of(start.wall) * DAY_SECONDS;
	}
	return moment.zone == start.zone ? moment.wall
	                                 : zone_wall_of(start.zone, moment_instant(moment));
}

/*
 * What identifies an occurrence. Where a day has only one, that is the day, since programs leave
 * the old time in a RECURRENCE-ID when the time of the whole series is changed.
 */
static int64_t key_of(const struct series *series, int64_t wall) {
	return series->is_keyed_by_day ? civil_day_of(wall)
	                               : zone_instant_of(series->master->start.zone, wall);
}

/* The latest change with RANGE=THISANDFUTURE that comes before the key, or NULL. */
static const struct event *find_future_change(const struct series *series, int64_t key) {
	const struct event *latest = NULL;
	buffer_for_each(const struct change, change, &series->future_changes) {
		latest = change->key < key ? change->event : latest;
		--*series->all->steps_left;
	}
	return latest;
}

static int64_t shift_of(const struct series *series, const struct event *change) {
	return change->start.wall - wall_in_series(series, change->replaces);
}

static bool is_full(const struct series *series) {
	return series->found.length > MAX_OCCURRENCES_OF_EVENT * sizeof(struct occurrence);
}

static void add_start(struct series *series, struct moment start, struct length length) {
	int64_t wall = wall_in_series(series, start), key = key_of(series, wall);
	if (has_key(&series->excepted_days, sizeof key, civil_day_of(wall)) ||
	    has_key(&series->excepted_times, sizeof key, moment_instant(start)) ||
	    has_key(&series->changes, sizeof(struct change), key)) {
		return;
	}
	const struct event *event = series->master, *change = find_future_change(series, key);
	if (change) {
		/* The shift is on the series' wall, so it holds over a change of daylight saving time. */
		bool is_alike = !change->start.is_date && !event->start.is_date;
		int64_t shift = is_alike ? wall_in_series(series, change->start) -
		                               wall_in_series(series, change->replaces)
		                         : shift_of(series, change);
		start = (struct moment){wall + shift, (is_alike ? event : change)->start.zone,
		                        change->start.is_date};
		length = change->length;
		event = change;
	}
	struct occurrence occurrence = occurrence_at(event, start, length);
	occurrence.is_private |= series->master->is_private;
	if (!event->is_cancelled && overlaps(occurrence, series->since, series->all->until)) {
		buffer_push(&series->found, &occurrence, sizeof occurrence);
	}
}

static bool add_ruled_start(void *context, int64_t wall) {
	struct series *series = context;
	struct moment start = series->master->start;
	start.wall = start.is_date ? civil_day_of(wall) * DAY_SECONDS : wall;
	if (moment_instant(start) > series->last_instant) {
		return false;
	}
	add_start(series, start, series->master->length);
	return !is_full(series) && *series->all->steps_left > 0;
}

/* UNTIL includes the time that it names, or all of its day. */
static int64_t last_instant_of(const struct series *series, const struct icalrecurrencetype *rule) {
	struct moment start = series->master->start;
	int64_t wall;
	if (!wall_time_of(rule->until, &wall)) {
		return INT64_MAX;
	}
	if (rule->until.is_date || start.is_date) {
		return zone_instant_of(start.zone, (civil_day_of(wall) + 1) * DAY_SECONDS - 1);
	}
	return icaltime_is_utc(rule->until) ? wall : zone_instant_of(start.zone, wall);
}

static bool expand_rule(struct series *series, const struct icalrecurrencetype *rule) {
	const struct event *master = series->master;
	int64_t before = master->length.days * DAY_SECONDS + master->length.seconds, after = 0;
	buffer_for_each(const struct change, change, &series->future_changes) {
		struct length length = change->event->length;
		int64_t shift = shift_of(series, change->event);
		before = MAX(before, shift + length.days * DAY_SECONDS + length.seconds + MARGIN_SECONDS);
		after = MAX(after, MARGIN_SECONDS - shift);
	}
	series->last_instant = last_instant_of(series, rule);
	long given = MIN(*series->all->steps_left, MAX_STEPS_OF_EVENT), left = given;
	/* A change of offset moves the wall by two hours at most. */
	struct recurrence recurrence = {
		rule,
		master->start.wall,
		master->start.is_date,
		.from = zone_wall_of(master->start.zone, series->since - before) - 7200,
		.to = MIN(series->all->until + after, series->last_instant) + MARGIN_SECONDS,
		add_ruled_start,
		series,
		&left};
	bool is_whole = recurrence_expand(&recurrence);
	*series->all->steps_left -= given - left;
	return is_whole && *series->all->steps_left > 0;
}

/* False if it could not all be expanded. */
static bool expand(struct series *series) {
	const struct event *master = series->master;
	bool is_whole = true;
	buffer_truncate(&series->found, 0);
	add_start(series, master->start, master->length);
	buffer_for_each(const struct extra_date, date, &master->extra_dates) {
		struct moment start = date->start;
		if (start.is_date != master->start.is_date) {
			start = (struct moment){wall_in_series(series, start), master->start.zone,
			                        master->start.is_date};
		}
		add_start(series, start,
		          date->has_length && !start.is_date ? date->length : master->length);
	}
	buffer_for_each(const struct icalrecurrencetype, rule, &master->rules) {
		is_whole &= expand_rule(series, rule);
	}
	return is_whole && !is_full(series);
}

static void series_init(struct series *series, const struct event *changes,
                        const struct event *end) {
	const struct event *master = series->master;
	size_t rule_count = master->rules.length / sizeof(struct icalrecurrencetype);
	series->is_keyed_by_day =
		master->start.is_date ||
		(!master->extra_dates.length && rule_count == 1 &&
	     recurrence_is_daily_at_most((const struct icalrecurrencetype *)master->rules.data));
	buffer_for_each(const struct moment, exception, &master->exceptions) {
		bool is_day = exception->is_date || master->start.is_date;
		int64_t key =
			is_day ? civil_day_of(wall_in_series(series, *exception)) : moment_instant(*exception);
		buffer_push(is_day ? &series->excepted_days : &series->excepted_times, &key, sizeof key);
	}
	for (; changes < end; changes++) {
		struct change change = {key_of(series, wall_in_series(series, changes->replaces)), changes};
		buffer_push(&series->changes, &change, sizeof change);
		if (changes->replaces_future) {
			buffer_push(&series->future_changes, &change, sizeof change);
		}
		--*series->all->steps_left;
	}
	sort(&series->excepted_days, sizeof(int64_t), compare_keys);
	sort(&series->excepted_times, sizeof(int64_t), compare_keys);
	sort(&series->changes, sizeof(struct change), compare_keys);
	sort(&series->future_changes, sizeof(struct change), compare_keys);
}

static void series_finish(struct series *series) {
	buffer_finish(&series->changes);
	buffer_finish(&series->future_changes);
	buffer_finish(&series->excepted_times);
	buffer_finish(&series->excepted_days);
	buffer_finish(&series->found);
}

static void add_series(struct occurrences *all, const struct event *master,
                       const struct event *changes, const struct event *end) {
	struct series series = {all, master, .since = all->since};
	series_init(&series, changes, *all->steps_left > 0 ? end : changes);
	bool is_whole = expand(&series);
	/* Of an event that repeats too often, what is still to come matters most. */
	if (!is_whole && all->now > all->since) {
		series.since = all->now;
		expand(&series);
	}
	if (!is_whole) {
		all->complain(all->context, master->line,
		              "it repeats too often, and only some of its times are listed");
	}
	if (series.found.length) {
		buffer_push(&all->list, series.found.data, series.found.length);
	}
	series_finish(&series);
}

static int compare_uids(const struct event *a, const struct event *b) {
	return a->uid && b->uid   ? strcmp(a->uid, b->uid)
	       : a->uid || b->uid ? !a->uid - !b->uid
	                          : compare((int64_t)a->line, (int64_t)b->line);
}

static int64_t replaced_instant(const struct event *event) {
	return event->replaces.zone ? moment_instant(event->replaces) : INT64_MIN;
}

/* The events of a UID come together, the masters first, and of each the latest version first. */
static int compare_events(const void *left, const void *right) {
	const struct event *a = left, *b = right;
	int order = compare_uids(a, b);
	order = order ? order : compare(replaced_instant(a), replaced_instant(b));
	order = order ? order : compare(b->sequence, a->sequence);
	return order ? order : compare((int64_t)b->line, (int64_t)a->line);
}

static int compare_occurrences(const void *left, const void *right) {
	const struct occurrence *a = left, *b = right;
	int order = compare(a->start, b->start);
	order = order ? order : b->is_whole_days - a->is_whole_days;
	order = order ? order : compare(a->end, b->end);
	order = order ? order : strcmp(a->event->title ?: "", b->event->title ?: "");
	return order ? order : compare_uids(a->event, b->event);
}

static int64_t distance(const struct occurrence *occurrence, int64_t now) {
	return MAX(MAX(occurrence->start - now, now - occurrence->end), 0);
}

static int compare_distances(const void *left, const void *right, void *now) {
	int order = compare(distance(left, *(int64_t *)now), distance(right, *(int64_t *)now));
	return order ? order : compare_occurrences(left, right);
}

/* An RDATE may repeat what a rule gives, and a calendar may hold an event twice. */
static void sort_and_merge(struct occurrences *all) {
	sort(&all->list, sizeof(struct occurrence), compare_occurrences);
	struct occurrence *kept = (struct occurrence *)all->list.data;
	size_t count = 0;
	buffer_for_each(const struct occurrence, occurrence, &all->list) {
		if (!count || compare_occurrences(&kept[count - 1], occurrence) != 0) {
			kept[count++] = *occurrence;
		}
	}
	all->list.length = count * sizeof *kept;
}

/* It also narrows the time that is wanted, which spares the events that follow most of the work. */
static void keep_nearest(struct occurrences *all) {
	sort_and_merge(all);
	struct occurrence *list = (struct occurrence *)all->list.data;
	if (all->list.length <= MAX_OCCURRENCES * sizeof *list) {
		return;
	}
	qsort_r(list, all->list.length / sizeof *list, sizeof *list, compare_distances, &all->now);
	int64_t reach = distance(&list[MAX_OCCURRENCES], all->now) + 1;
	all->since = MAX(all->since, all->now - reach);
	all->until = MIN(all->until, all->now + reach);
	all->list.length = MAX_OCCURRENCES * sizeof *list;
	all->is_cut = true;
	sort_and_merge(all);
}

/* Some programs give different events one UID, so only a higher SEQUENCE makes a master obsolete.
 */
static void add_uid(struct occurrences *all, const struct event *first, const struct event *end) {
	const struct event *changes = first;
	while (changes < end && !changes->replaces.zone) {
		changes++;
	}
	for (const struct event *master = first;
	     master < changes && master->sequence == first->sequence; master++) {
		if (!master->is_cancelled) {
			add_series(all, master, changes, end);
		}
		if (all->list.length > sizeof(struct occurrence) * 3 * MAX_OCCURRENCES) {
			keep_nearest(all);
		}
	}
	bool has_master = first < changes;
	for (const struct event *change = changes; change < end && !(has_master && first->is_cancelled);
	     change++) {
		struct occurrence occurrence = occurrence_at(change, change->start, change->length);
		occurrence.is_private |= has_master && first->is_private;
		bool is_latest =
			change == changes || replaced_instant(change) != replaced_instant(change - 1);
		if (is_latest && !change->is_cancelled && overlaps(occurrence, all->since, all->until)) {
			buffer_push(&all->list, &occurrence, sizeof occurrence);
		}
	}
}

void occurrences_find(struct occurrences *occurrences, struct event *events, size_t count) {
	occurrences->now = MAX(MIN(occurrences->now, occurrences->until), occurrences->since);
	if (count) {
		qsort(events, count, sizeof *events, compare_events);
	}
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && compare_uids(&events[first], &events[end]) == 0) {
			end++;
		}
		add_uid(occurrences, events + first, events + end);
	}
	keep_nearest(occurrences);
}
