/* Writes a store as the commands that bring it back, in the plainest form that loses nothing. */

#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "series/intake.h"

/* Past these, each series is a command of its own, since a parsed line takes much memory. */
#define MOST_VALUES_IN_ROWS 200000
#define MOST_VALUES_IN_DATASETS 20000

static size_t count_values(const struct store *store) {
	size_t count = 0;
	for (size_t i = 0; i < store->count; i++) {
		count += store->series[i]->samples.count + store->series[i]->summary_count * SUMMARY_CELLS;
	}
	return count;
}

static bool is_plain(const struct store *store, size_t index) {
	const struct series *series = store->series[index];
	return series->color == (int)index && !*series->set && series->summary_count == 0 &&
	       series->step == 0 && series->ttl == 0;
}

/* Whether the samples have the times of the last of `all`. */
static bool ends_like(const struct samples *samples, const struct samples *all) {
	for (size_t i = 1; i <= MIN(samples->count, all->count); i++) {
		if (samples_at(samples, samples->count - i)->milliseconds !=
		    samples_at(all, all->count - i)->milliseconds) {
			return false;
		}
	}
	return samples->count <= all->count;
}

static bool fits_columns(const struct store *store) {
	for (size_t i = 0; i < store->count; i++) {
		const struct series *series = store->series[i];
		if (!series->is_column || !is_plain(store, i) ||
		    (i > 0 && !ends_like(&series->samples, &store->series[i - 1]->samples))) {
			return false;
		}
	}
	return store->kind->keeps_history && count_values(store) <= MOST_VALUES_IN_ROWS;
}

static bool fits_pairs(const struct store *store) {
	for (size_t i = 0; i < store->count; i++) {
		if (!is_plain(store, i) || store->series[i]->samples.count != 1 ||
		    !*store->series[i]->name) {
			return false;
		}
	}
	return !store->kind->keeps_history;
}

static bool fits_one_command(const struct store *store) {
	return fits_columns(store) || fits_pairs(store) ||
	       count_values(store) <= MOST_VALUES_IN_DATASETS;
}

static void encode_value(struct buffer *out, const struct series *series, const struct span *span,
                         const struct notation *notation) {
	if (span->is_text) {
		value_encode(out, NULL, F_STATE, series_value(series, span, NULL));
	} else if ((notation || span->is_percent) && !isnan(span->mean)) {
		struct written_reading reading =
			notation_write(span->is_percent ? &NOTATION_PERCENT : notation, span->mean);
		json_put_string(out, NULL, reading.text);
	} else {
		json_put_number(out, NULL, span->mean);
	}
}

static void encode_sample(struct buffer *out, const struct series *series, size_t index,
                          const struct notation *notation) {
	struct span span = series_sample(series, index);
	encode_value(out, series, &span, notation);
}

static void encode_times(struct buffer *out, const struct samples *samples) {
	json_open(out, "times", '[');
	for (size_t i = 0; i < samples->count; i++) {
		json_put_number(out, NULL, samples_time(samples, i));
	}
	json_close(out, ']');
}

static void encode_row(struct buffer *out, const struct store *store, size_t from_end) {
	json_open(out, NULL, '[');
	for (size_t i = 0; i < store->count; i++) {
		const struct samples *samples = &store->series[i]->samples;
		if (samples->count < from_end || samples_at(samples, samples->count - from_end)->omitted) {
			break;
		}
		const struct notation *notation = &store->series[i]->notation;
		encode_sample(out, store->series[i], samples->count - from_end,
		              notation_is_bare(notation) ? NULL : notation);
	}
	json_close(out, ']');
}

static void encode_columns(struct buffer *out, const struct store *store) {
	json_open(out, "values", '[');
	for (size_t i = store->count ? store->series[0]->samples.count : 0; i > 0; i--) {
		encode_row(out, store, i);
	}
	json_close(out, ']');
	if (store->count) {
		encode_times(out, &store->series[0]->samples);
	}
}

static void encode_pairs(struct buffer *out, const struct store *store) {
	json_open(out, "rows", '[');
	for (size_t i = 0; i < store->count; i++) {
		json_open(out, NULL, '[');
		json_put_string(out, NULL, store->series[i]->name);
		encode_sample(out, store->series[i], 0, NULL);
		json_close(out, ']');
	}
	json_close(out, ']');
}

static void encode_summary(struct buffer *out, const struct store *store,
                           const struct series *series, const struct span *span) {
	const double cells[SUMMARY_CELLS] = {
		[SUMMARY_LOW] = span->low,
		[SUMMARY_HIGH] = span->high,
		[SUMMARY_SUM] = span->sum,
		[SUMMARY_SECONDS] = span->seconds,
		[SUMMARY_AFTER_GAP] = span->after_gap,
		[SUMMARY_EDGE_LOW] = span->edge_low,
		[SUMMARY_EDGE_HIGH] = span->edge_high,
	};
	json_open(out, NULL, '[');
	json_put_number(out, NULL, span->time);
	json_put_number(out, NULL, span->weight);
	if (store->kind->classify) {
		encode_value(out, series, span, NULL);
	} else {
		json_put_number(out, NULL, span->mean);
	}
	for (size_t i = STATE_SUMMARY_CELLS; !store->kind->classify && i < SUMMARY_CELLS; i++) {
		json_put_number(out, NULL, cells[i]);
	}
	json_close(out, ']');
}

static bool is_regular(const struct series *series) {
	const struct samples *samples = &series->samples;
	for (size_t i = 1; series->step > 0 && i < samples->count; i++) {
		double due = samples_time(samples, 0) + (double)i * series->step;
		if (fabs(samples_time(samples, i) - due) > 0.0004) {
			return false;
		}
	}
	return series->step > 0 && samples->count > 0;
}

static void put_if_given(struct buffer *out, enum field_id field, const char *text) {
	if (*text) {
		json_put_string(out, fields[field].name, text);
	}
}

static void put_if_positive(struct buffer *out, enum field_id field, double number) {
	if (number > 0) {
		json_put_number(out, fields[field].name, number);
	}
}

static void encode_dataset(struct buffer *out, const struct store *store, size_t index) {
	const struct series *series = store->series[index];
	json_open(out, NULL, '{');
	put_if_given(out, F_DATASET_NAME, series->name);
	put_if_given(out, F_SET, series->set);
	if (!notation_is_bare(&series->notation)) {
		put_if_given(out, F_DATASET_LIKE, notation_write(&series->notation, 0).text);
	}
	put_if_positive(out, F_DATASET_COLOR, series->color + 1);
	put_if_positive(out, F_DATASET_STEP, series->step);
	put_if_positive(out, F_DATASET_TTL, series->ttl);
	if (series->is_column) {
		json_put_boolean(out, fields[F_DATASET_COLUMN].name, true);
	}
	if (is_regular(series)) {
		json_put_number(out, "start", samples_time(&series->samples, 0));
	} else {
		encode_times(out, &series->samples);
	}
	json_open(out, "values", '[');
	for (size_t i = 0; i < series->samples.count; i++) {
		encode_sample(out, series, i, NULL);
	}
	json_close(out, ']');
	if (series->summary_count) {
		json_open(out, "summaries", '[');
		for (size_t i = 0; i < series->summary_count; i++) {
			encode_summary(out, store, series, &series->summaries[i]);
		}
		json_close(out, ']');
	}
	json_close(out, '}');
}

void store_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct store *store = store_at(state, now, wall);
	if (!store->has_data) {
		return;
	}
	bool is_whole = fits_one_command(store);
	if (fits_columns(store)) {
		encode_columns(out, store);
	} else if (fits_pairs(store)) {
		encode_pairs(out, store);
	} else {
		json_open(out, "datasets", '[');
		for (size_t i = 0; is_whole && i < store->count; i++) {
			encode_dataset(out, store, i);
		}
		json_close(out, ']');
	}
	if (store->kind->keeps_history && store->count) {
		json_put_boolean(out, "timed", store->timed);
	}
}

bool store_encode_next(struct buffer *out, const void *state, size_t *position) {
	const struct store *store = state;
	if (*position == store->count || (*position == 0 && fits_one_command(store))) {
		return false;
	}
	json_open(out, fields[F_MORE_DATASETS].name, '[');
	encode_dataset(out, store, (*position)++);
	json_close(out, ']');
	return true;
}
