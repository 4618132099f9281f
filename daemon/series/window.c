#include "series/window.h"

#include "base/clock.h"

/* A sender's clock may be ahead by this share of the window, and its samples count as come. */
#define CLOCK_LEAD 0.001
/* Samples that reach less far into the future, as a share of the window, wait for their time. */
#define LEAST_FUTURE 0.02
/* With no `ahead`, it shows the samples of up to this many windows from now. */
#define MOST_FUTURE 16
/* In seconds. States that have only begun stand at the end of a window this long. */
#define SHORTEST_FOR_STATES 60

/* The time of the newest sample before `limit`, or -INFINITY. */
static double newest_before(const struct store *store, double limit) {
	double newest = -INFINITY;
	for (size_t i = 0; i < store->count; i++) {
		const struct samples *samples = &store->series[i]->samples;
		size_t count = isinf(limit) ? samples->count : samples_count_before(samples, limit);
		newest = count ? fmax(newest, samples_time(samples, count - 1)) : newest;
	}
	return newest;
}

static double oldest_time(const struct store *store) {
	double oldest = INFINITY;
	for (size_t i = 0; i < store->count; i++) {
		const struct series *series = store->series[i];
		oldest = fmin(oldest, series->samples.count ? samples_time(&series->samples, 0) : oldest);
		oldest = fmin(oldest, series->summary_count ? series->summaries[0].time : oldest);
	}
	return oldest;
}

static void span_slots(struct window *window, const struct record *record) {
	const struct store *store = window->store;
	size_t slots = window->interval > 0 ? store_history(store, record) : 1;
	for (size_t i = 0; window->interval == 0 && i < store->count; i++) {
		slots = MAX(slots, store->series[i]->samples.count);
	}
	window->start = 1 - (double)slots;
	window->present = INFINITY;
}

static void span_window(struct window *window, double length, const struct value *ahead) {
	double wall = window->wall;
	double future = newest_before(window->store, wall + MOST_FUTURE * length) - wall;
	bool is_forecast = future > LEAST_FUTURE * length && !window->store->kind->classify;
	window->moves = true;
	window->start = wall - length;
	window->end = wall + (ahead ? ahead->number : is_forecast ? future : 0);
	window->shows_future = window->end > wall;
	window->present = wall + (window->shows_future ? 0 : CLOCK_LEAD * length) + 0.001;
}

static void span_samples(struct window *window, const struct value *ahead) {
	double wall = window->wall;
	window->start = fmin(oldest_time(window->store), ahead ? wall : INFINITY);
	window->end = ahead ? wall + ahead->number : newest_before(window->store, INFINITY);
	if (isinf(window->start) || isinf(window->end)) {
		window->start = window->end = wall;
	}
	double least = ahead ? 0 : fmax(LEAST_FUTURE * (window->end - window->start), 1);
	window->shows_future = window->end - wall > least;
	window->present = (window->shows_future ? wall : window->end) + 0.001;
}

/* A state lasts until now, unless the data says how long each holds. */
static void include_last_states(struct window *window) {
	const struct store *store = window->store;
	for (size_t i = 0; i < store->count; i++) {
		const struct series *series = store->series[i];
		const struct samples *samples = &series->samples;
		if (series_has_ended(series)) {
			continue;
		}
		double step = series->step > 0 ? series->step : window->interval;
		if (step == 0 && samples_at(samples, samples->count - 1)->dated) {
			step = samples_regular_step(samples, samples->count - 1);
		}
		double end = step > 0 ? samples_newest_time(samples) + step : window->wall;
		window->end = fmax(window->end, fmin(end, window->wall));
	}
	window->start = fmin(window->start, window->end - SHORTEST_FOR_STATES);
}

void window_init(struct window *window, const struct store *store, const struct record *record,
                 double wall) {
	const struct value *length = record_find(record, F_WINDOW);
	const struct value *ahead = record_find(record, F_AHEAD);
	const struct value *labels = record_find(record, F_LABELS);
	*window = (struct window){
		.store = store,
		.wall = wall,
		.timed = (store->timed || length || ahead) && !(labels && labels->count),
		.interval = record_number(record, F_INTERVAL),
		.changes_in = NEVER,
	};
	if (!window->timed) {
		span_slots(window, record);
	} else if (length && length->number > 0) {
		span_window(window, length->number, ahead);
	} else {
		span_samples(window, ahead);
	}
	if (store->kind->classify && window->timed && !window->moves) {
		include_last_states(window);
	}
	window->newest = newest_before(store, window->present);
}

bool window_is_silent(const struct window *window, const struct series *series) {
	return series->ttl > 0 && !series_has_ended(series) &&
	       window->newest - samples_newest_time(&series->samples) > series->ttl;
}

/* The time after which the sample is no longer the present value, if no other follows it. */
static double expiry_of(const struct window *window, const struct series *series, size_t index,
                        bool holds) {
	const struct samples *samples = &series->samples;
	double time = samples_time(samples, index), expiry = INFINITY;
	if (window->interval > 0) {
		expiry = time + 1.5 * window->interval;
	}
	/* A forecast that has run out says nothing of now. */
	if (window->shows_future && window->moves && index > 0 && index + 1 == samples->count) {
		expiry = fmin(expiry, time + 1.5 * (time - samples_time(samples, index - 1)));
	}
	return window->moves && !holds ? fmin(expiry, time + window->wall - window->start) : expiry;
}

struct span window_present(struct window *window, const struct series *series) {
	const struct samples *samples = &series->samples;
	const struct store *store = window->store;
	size_t count = window->timed ? samples_count_before(samples, window->present) : samples->count;
	if (count < samples->count) {
		/* Times are whole milliseconds, so the sample has come by then, however this is rounded. */
		double wait = samples_time(samples, count) - window->present + 0.0007;
		window->changes_in = fmin(window->changes_in, fmax(wait, 0.001));
	}
	double expiry = count ? expiry_of(window, series, count - 1, store->kind->classify) : 0;
	if (count == 0 || expiry <= window->wall) {
		return span_of_value(window->wall, NAN, 0);
	}
	window->changes_in = fmin(window->changes_in, expiry - window->wall);
	struct span span = series_sample(series, count - 1);
	return store->counters ? span_of_value(span.time, samples_rate(samples, count - 1), 0) : span;
}
