#include "series/store.h"

#include <string.h>

#include "base/budget.h"
#include "series/thinning.h"

/* The two clocks are read a moment apart, so a smaller change in their offset is no jump. */
#define MIN_JUMP_SECONDS 0.5
/* As many as a theme has. */
#define DISTINCT_COLORS 16

void store_destroy(void *state) {
	struct store *store = state;
	for (size_t i = 0; store && i < store->count; i++) {
		series_destroy(store->series[i]);
	}
	budget_free(store ? store->series : NULL);
	budget_free(store);
}

const struct store *store_at(const void *state, double now, double wall) {
	static const struct store_kind no_kind;
	static const struct store empty = {&no_kind};
	if (!state) {
		return &empty;
	}
	/* No sample changes: only the name of its moment does, when the clock was set. */
	struct store *store = (struct store *)state;
	double jump = wall - now - store->clock_offset;
	if (fabs(jump) >= MIN_JUMP_SECONDS) {
		store->clock_offset = wall - now;
		for (size_t i = 0; i < store->count; i++) {
			series_shift(store->series[i], jump);
		}
	}
	return store;
}

size_t store_history(const struct store *store, const struct record *record) {
	size_t usual = (size_t)record_number(record, F_HISTORY);
	return record_find(record, F_HISTORY) ? usual : MAX(usual, store->given_count);
}

static double total_size(const struct series *series) {
	double total = 0;
	for (size_t i = 0; i < series->samples.count; i++) {
		const struct sample *sample = samples_at(&series->samples, i);
		total += isnan(sample->value) || sample->is_text ? 0 : fabs(sample->value);
	}
	return total;
}

/* Where colours run out, the largest series get the first, since they are the ones to be named. */
void store_choose_colors(struct store *store) {
	bool taken[LIMIT_NAMES] = {0};
	float sizes[LIMIT_NAMES];
	size_t waiting = 0;
	for (size_t i = 0; i < store->count; i++) {
		const struct series *series = store->series[i];
		bool waits = series->color == SERIES_NO_COLOR;
		sizes[i] = !waits ? -1 : store->count > DISTINCT_COLORS ? (float)total_size(series) : 0;
		waiting += waits;
		if (!waits) {
			taken[series->color] = true;
		}
	}
	for (int color = 0; waiting > 0; color++) {
		size_t largest = 0;
		for (size_t i = 1; !taken[color] && i < store->count; i++) {
			largest = sizes[i] > sizes[largest] ? i : largest;
		}
		if (!taken[color]) {
			store->series[largest]->color = color;
			sizes[largest] = -1;
			waiting--;
		}
	}
}

/* Keeps the newest samples of each series. Returns the time before which the full ones have none.
 */
static double keep_history(struct store *store, size_t history) {
	double horizon = INFINITY;
	for (size_t i = 0; i < store->count; i++) {
		struct samples *samples = &store->series[i]->samples;
		if (samples->count >= history) {
			samples_keep_last(samples, history);
			horizon = fmin(horizon, samples_time(samples, 0));
		}
	}
	return isinf(horizon) ? -INFINITY : horizon;
}

/* A column stays for as long as it has a name, or a row has a place for it. Any row has a first. */
static bool is_gone(const struct series *series, size_t index, double horizon) {
	const struct samples *samples = &series->samples;
	if (!series->is_column) {
		return series_has_ended(series) && samples_newest_time(samples) < horizon;
	}
	size_t unused = samples->count;
	while (unused > 0 && samples_at(samples, unused - 1)->omitted) {
		unused--;
	}
	return index > 0 && unused == 0 && series->summary_count == 0 && !*series->name;
}

static void drop_gone_series(struct store *store, double horizon) {
	size_t kept = 0;
	for (size_t i = 0; i < store->count; i++) {
		if (is_gone(store->series[i], i, horizon)) {
			series_destroy(store->series[i]);
		} else {
			store->series[kept++] = store->series[i];
		}
	}
	store->count = kept;
}

static void trim_history(struct store *store, const struct node_change *change) {
	const struct record *record = change->record;
	double window = record_number(record, F_WINDOW), horizon = -INFINITY;
	bool counted = record_find(record, F_HISTORY) || (window == 0 && !store->kind->classify);
	if (counted) {
		horizon = keep_history(store, store_history(store, record));
	}
	horizon = window > 0 ? change->wall - window : horizon;
	drop_gone_series(store, horizon);
	for (size_t i = 0; i < store->count; i++) {
		struct series *series = store->series[i];
		if (window > 0 || (!series->is_column && series_has_ended(series))) {
			series_forget(series, horizon, window > 0 ? 1 + store->counters : 0);
		}
		if (counted) {
			series_drop_summaries(series);
		}
	}
	if (!counted) {
		thinning_apply(store, change);
	}
}

void store_trim(struct store *store, const struct node_change *change) {
	if (store->kind->keeps_history) {
		trim_history(store, change);
	}
	for (size_t i = 0; i < store->count; i++) {
		struct samples *samples = &store->series[i]->samples;
		if (!store->kind->keeps_history) {
			samples->count = MAX(samples_count_before(samples, change->wall + 1), !!samples->count);
			samples_keep_last(samples, 1);
		}
		/* Only samples from the future, which are never thinned, can leave it so full. */
		samples->count = MIN(samples->count, LIMIT_HISTORY);
		samples_shrink(samples, change->budget);
		series_collect_texts(store->series[i]);
	}
}
