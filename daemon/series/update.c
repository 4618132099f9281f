/* An update of a store: it is planned, its memory is reserved, and only then is anything changed.
 */

#include "base/budget.h"
#include "series/intake.h"
#include "series/plan.h"

/* Samples that were sent in order, each with an `age`, can arrive this much out of order. */
#define JITTER_SECONDS 1

static bool check_forms(const struct record *update, struct error *error) {
	static const enum field_id forms[] = {F_SAMPLES, F_DATASETS, F_MORE_DATASETS, F_STATES,
	                                      F_STATE_NAME};
	const char *op = ops[record_op(update)].name, *first = NULL;
	for (size_t i = 0; i < ARRAY_LENGTH(forms); i++) {
		const char *name = fields[forms[i]].name;
		bool is_given = record_find(update, forms[i]) ||
		                (forms[i] == F_STATE_NAME && record_find(update, F_STATE));
		if (first && is_given) {
			return error_set(error, ERROR_BAD_VALUE, name, "%s takes %s or %s, but not both", op,
			                 first, name);
		}
		first = is_given ? name : first;
	}
	enum form form = update_form(update);
	const struct value *sample = record_find(update, F_SAMPLE);
	if (sample && form != FORM_ONE && form != FORM_COLUMNS) {
		return error_set(error, ERROR_MISSING_FIELD, "name",
		                 "%s needs name with value, to tell which series it is of", op);
	}
	if (form == FORM_ONE && sample && sample->count > 1) {
		return error_set(error, ERROR_BAD_VALUE, "value",
		                 "value must be one number with name, got %u", sample->count);
	}
	return form == FORM_DATASETS || !record_find(update, F_KEEP_BEFORE) ||
	       error_set(error, ERROR_MISSING_FIELD, "datasets", "keep_before needs datasets");
}

static bool check_datasets(const struct value *datasets, struct error *error) {
	value_for_each(item, datasets) {
		if (item->kind == VALUE_RECORD && !intake_check_dataset(record_from_value(item), error)) {
			return false;
		}
	}
	return true;
}

bool store_check(const struct node_change *change) {
	const struct record *update = change->update;
	const struct value *times = record_find(update, F_TIMES);
	const struct value *all = record_find(update, F_DATASETS);
	const struct value *more = record_find(update, F_MORE_DATASETS);
	size_t count = update_count_rows(update) + record_mentions(update, F_STATE);
	if (times && times->count != count) {
		return error_set(change->error, ERROR_BAD_VALUE, "times",
		                 "times must have one time for each sample, got %u for %zu samples",
		                 times->count, count);
	}
	return check_forms(update, change->error) && (!all || check_datasets(all, change->error)) &&
	       (!more || check_datasets(more, change->error));
}

/* The rows of `values` and `value`, while their columns are taken from left to right. */
struct columns {
	struct row_cursor {
		const struct value *next, *end;
	} * rows;
	size_t count;
};

static void columns_rewind(struct columns *columns, const struct record *update) {
	const struct value *all = record_find(update, F_SAMPLES), *one = record_find(update, F_SAMPLE);
	const struct value *row = all && all->count ? value_first(all) : one;
	for (size_t i = 0; i < columns->count; i++) {
		columns->rows[i] = (struct row_cursor){value_first(row), value_next(row)};
		row = all && i + 1 < all->count ? value_next(row) : one;
	}
}

/* NULL once the row has ended. */
static const struct value *columns_take(struct columns *columns, size_t row) {
	struct row_cursor *cursor = &columns->rows[row];
	const struct value *value = cursor->next < cursor->end ? cursor->next : NULL;
	cursor->next = value ? value_next(value) : cursor->next;
	return value;
}

static bool reserve_entry(const struct plan *plan, struct plan_entry *entry,
                          struct columns *columns) {
	struct series *series = entry->series;
	struct intake_size size = {entry->ends};
	const struct record *dataset =
		plan->form == FORM_DATASETS ? record_from_value(entry->data) : NULL;
	if (dataset) {
		intake_count_dataset(&size, dataset);
	} else if (entry->data) {
		intake_count_value(&size, entry->data);
	}
	for (size_t row = 0; entry->is_listed && row < columns->count; row++) {
		intake_count_value(&size, columns_take(columns, row));
	}
	size.samples += plan->replaces && entry->is_listed ? 0 : series->samples.count;
	if (plan->store->kind->keeps_cells && size.text_bytes &&
	    !buffer_reserve(&series->texts, size.text_bytes)) {
		buffer_truncate(&series->texts, series->texts.length);
		return false;
	}
	return samples_reserve(&series->samples, plan->change->budget, size.samples) &&
	       (!dataset || intake_reserve_summaries(&entry->summaries, dataset, plan->change));
}

static bool reserve(struct plan *plan, struct columns *columns, struct series ***list) {
	struct budget *budget = plan->change->budget;
	columns->count = plan->form == FORM_COLUMNS ? update_count_rows(plan->change->update) : 0;
	columns->rows = budget_calloc(budget, columns->count + 1, sizeof *columns->rows);
	*list = budget_calloc(budget, plan->count + 1, sizeof(struct series *));
	bool enough = columns->rows && *list;
	if (enough) {
		columns_rewind(columns, plan->change->update);
	}
	for (size_t i = 0; enough && i < plan->count; i++) {
		enough = reserve_entry(plan, &plan->entries[i], columns);
	}
	return enough || error_no_memory(plan->change->error);
}

/* A colour that a dataset asks for is granted unless another series has it. */
static void take_color(struct store *store, struct series *series, const struct record *dataset) {
	const struct value *wanted = record_find(dataset, F_DATASET_COLOR);
	for (size_t i = 0; wanted && i < store->count; i++) {
		wanted = store->series[i]->color == (int)wanted->number - 1 ? NULL : wanted;
	}
	series->color = wanted ? (int)wanted->number - 1 : series->color;
}

static void take_series(struct plan *plan, struct series **list) {
	struct store *store = plan->store;
	for (size_t i = 0; i < store->count; i++) {
		if (plan->leaving[i]) {
			series_destroy(plan->leaving[i]);
		}
	}
	budget_free(store->series);
	store->series = list;
	store->count = plan->count;
	bool counters = record_boolean(plan->change->record, F_RATE);
	for (size_t i = 0; i < plan->count; i++) {
		struct plan_entry *entry = &plan->entries[i];
		struct series *series = list[i] = entry->series;
		entry->is_new = false;
		if (entry->name) {
			series_set_name(series, entry->name);
		}
		if (entry->is_listed && plan->replaces) {
			series_cut(series, -INFINITY);
			buffer_truncate(&series->texts, 0);
			series->notation = (struct notation){0};
			series->step = series->ttl = 0;
		}
		if (counters != store->counters) {
			series_drop_summaries(series);
		}
	}
	store->counters = counters;
}

static double newest_time(const struct store *store) {
	double newest = -INFINITY;
	for (size_t i = 0; i < store->count; i++) {
		newest = fmax(newest, samples_newest_time(&store->series[i]->samples));
	}
	return newest;
}

/*
 * The time of an update's last sample, if it states none. Without a window, order matters more than
 * time: samples from the future, as after a start with a clock that is behind, move back so that
 * what arrives now comes after them.
 */
static double arrival_time(struct store *store, const struct node_change *change) {
	double newest = newest_time(store), lead = newest - change->wall;
	bool gives_way = lead > JITTER_SECONDS && !record_find(change->record, F_WINDOW) &&
	                 !record_find(change->record, F_AHEAD) && !record_find(change->update, F_SET) &&
	                 !record_find(change->update, F_TIMES) &&
	                 update_form(change->update) >= FORM_COLUMNS &&
	                 update_form(change->update) != FORM_DATASETS;
	for (size_t i = 0; gives_way && i < store->count; i++) {
		struct series *series = store->series[i];
		for (size_t j = 0; j < series->samples.count; j++) {
			samples_at(&series->samples, j)->dated = false;
		}
		series_shift(series, -lead);
	}
	newest -= gives_way ? lead : 0;
	double time = change->wall - record_number(change->update, F_AGE);
	return time < newest && time >= newest - JITTER_SECONDS ? newest : time;
}

static void take_column(struct intake *intake, struct columns *columns, double arrival) {
	const struct value *times = record_find(intake->change->update, F_TIMES);
	double step = intake_spacing(intake->change->record, columns->count);
	intake->series->is_column = true;
	for (size_t row = 0; row < columns->count; row++) {
		double before = (double)(columns->count - 1 - row) * step;
		intake_add(intake, columns_take(columns, row),
		           times ? value_first(times)[row].number : arrival - before, times);
	}
}

static void take_dataset(struct intake *intake, struct plan_entry *entry, double arrival,
                         double from) {
	const struct record *dataset = record_from_value(entry->data);
	intake->series->is_column = record_boolean(dataset, F_DATASET_COLUMN);
	take_color(intake->store, intake->series, dataset);
	intake_add_dataset(intake, dataset, arrival, from);
	if (entry->summaries) {
		intake_add_summaries(intake, entry->summaries, dataset);
		entry->summaries = NULL;
	}
}

static void take_value(struct intake *intake, const struct value *value, double arrival) {
	const struct value *times = record_find(intake->change->update, F_TIMES);
	intake->series->is_column = false;
	intake->series->step = 0;
	intake->series->ttl = record_number(intake->change->record, F_TTL);
	intake_add(intake, value, times ? value_first(times)->number : arrival, times);
}

static void take_samples(struct plan *plan, struct columns *columns) {
	const struct value *keep = record_find(plan->change->update, F_KEEP_BEFORE);
	double arrival = arrival_time(plan->store, plan->change);
	double from = keep ? keep->number : -INFINITY;
	columns_rewind(columns, plan->change->update);
	for (size_t i = 0; i < plan->count; i++) {
		struct plan_entry *entry = &plan->entries[i];
		struct series *series = entry->series;
		if (!entry->is_listed && !entry->ends && plan->form != FORM_NONE &&
		    notation_is_bare(&series->notation)) {
			continue;
		}
		struct intake intake;
		intake_init(&intake, plan->store, i, plan->change);
		if (keep && (entry->is_listed || entry->ends)) {
			series_cut(series, from);
		}
		if (entry->ends && !series_has_ended(series)) {
			series->is_column = false;
			samples_append(&series->samples, keep ? from : arrival, keep);
		} else if (entry->is_listed && plan->form == FORM_COLUMNS) {
			take_column(&intake, columns, arrival);
		} else if (entry->is_listed && plan->form == FORM_DATASETS) {
			take_dataset(&intake, entry, arrival, from);
		} else if (entry->is_listed) {
			take_value(&intake, entry->data, arrival);
		}
		samples_sort(&series->samples);
	}
}

/* Whether the data of the update asks for a time axis. Times that are all one say nothing. */
static bool brings_times(const struct plan *plan) {
	const struct value *times = record_find(plan->change->update, F_TIMES);
	if (plan->form == FORM_COLUMNS) {
		return times && times->count &&
		       (times->count == 1 ||
		        value_first(times)->number != value_first(times)[times->count - 1].number);
	}
	for (size_t i = 0; plan->form == FORM_DATASETS && i < plan->count; i++) {
		const struct record *dataset = record_from_value(plan->entries[i].data);
		if (dataset && (record_find(dataset, F_TIMES) || record_find(dataset, F_DATASET_STEP))) {
			return true;
		}
	}
	return plan->form == FORM_PAIRS || plan->form == FORM_ONE;
}

static void note_data(const struct plan *plan) {
	struct store *store = plan->store;
	const struct record *update = plan->change->update;
	const struct value *timed = record_find(update, F_TIMED);
	bool is_more = record_find(update, F_MORE_DATASETS);
	bool is_whole = plan->replaces && plan->form != FORM_NONE && plan->form != FORM_ONE &&
	                !is_more && !record_find(update, F_SET);
	if (is_whole) {
		store->timed = store->has_data = false;
		store->given_count = 0;
	}
	store->timed = timed ? timed->boolean : store->timed || (!is_more && brings_times(plan));
	store->has_data |= plan->form == FORM_PAIRS ? record_find(update, F_STATES) != NULL
	                                            : plan->form >= FORM_COLUMNS;
	for (size_t i = 0; plan->replaces && i < plan->count; i++) {
		size_t count = plan->entries[i].is_listed ? store->series[i]->samples.count : 0;
		store->given_count = CLAMP(count, store->given_count, LIMIT_HISTORY);
	}
}

bool store_update(void **state, const struct node_change *change, const struct store_kind *kind) {
	struct store *store = *state ? *state : budget_calloc(change->budget, 1, sizeof *store);
	if (!store) {
		return error_no_memory(change->error);
	}
	store->kind = kind;
	store_at(store, change->now, change->wall);
	struct plan plan;
	struct columns columns = {0};
	struct series **list = NULL;
	bool done = update_plan_init(&plan, store, change) && reserve(&plan, &columns, &list);
	if (done) {
		take_series(&plan, list);
		take_samples(&plan, &columns);
		note_data(&plan);
		store_choose_colors(store);
		store_trim(store, change);
		*state = store;
	} else {
		budget_free(list);
		store_destroy(*state ? NULL : store);
	}
	budget_free(columns.rows);
	update_plan_finish(&plan);
	return done;
}
