#include "series/plan.h"

#include <stdio.h>
#include <string.h>

#include "base/budget.h"
#include "layout/layout.h"

static const struct value missing = {sizeof missing, VALUE_MISSING, F_STATE};

enum form update_form(const struct record *update) {
	if (record_find(update, F_STATE_NAME) || record_find(update, F_STATE)) {
		return FORM_ONE;
	}
	if (record_find(update, F_DATASETS) || record_find(update, F_MORE_DATASETS)) {
		return FORM_DATASETS;
	}
	if (record_find(update, F_STATES)) {
		return FORM_PAIRS;
	}
	if (record_find(update, F_SAMPLES) || record_find(update, F_SAMPLE)) {
		return FORM_COLUMNS;
	}
	return record_mentions(update, F_SAMPLES) || record_mentions(update, F_DATASETS) ? FORM_CLEAR
	       : record_mentions(update, F_STATES)                                       ? FORM_PAIRS
	                                                                                 : FORM_NONE;
}

size_t update_count_rows(const struct record *update) {
	const struct value *all = record_find(update, F_SAMPLES);
	return (all ? all->count : 0) + (record_find(update, F_SAMPLE) != NULL);
}

static size_t count_items(const struct record *record, enum field_id field) {
	const struct value *list = record_find(record, field);
	return list ? list->count : 0;
}

static size_t count_columns(const struct node_change *change) {
	const struct value *all = record_find(change->update, F_SAMPLES);
	size_t count = MAX(count_items(change->update, F_SAMPLE), 1);
	if (all) {
		value_for_each(row, all) {
			count = MAX(count, row->count);
		}
	}
	return update_count_rows(change->update) ? MAX(count, count_items(change->record, F_SERIES))
	                                         : 0;
}

/* Data usually comes in the same order each time, so the search goes on from the last find. */
static struct series *claim(struct plan *plan, const char *set, const char *name) {
	size_t count = plan->store->count;
	for (size_t step = 0; step < count; step++) {
		size_t i = (plan->search_start + step) % count;
		struct series *series = plan->leaving[i];
		if (series && series_has_name(series, name) && strcmp(series->set, set) == 0) {
			plan->leaving[i] = NULL;
			plan->search_start = i + 1;
			return series;
		}
	}
	return NULL;
}

static bool create_series(struct plan *plan, struct plan_entry *entry, const char *set) {
	entry->series = series_create(plan->change->budget);
	entry->is_new = entry->series;
	if (entry->series) {
		snprintf(entry->series->set, sizeof entry->series->set, "%s", set);
	}
	return entry->series || error_no_memory(plan->change->error);
}

static void name_columns(struct plan *plan, size_t count) {
	const struct value *names = record_find(plan->change->record, F_SERIES);
	const struct value *name = names ? value_first(names) : NULL;
	for (size_t i = 0; i < count; i++) {
		bool has_name = names && i < names->count;
		plan->entries[i].name = has_name && name->kind == VALUE_TEXT ? value_text(name) : "";
		name = has_name ? value_next(name) : name;
	}
}

/* A column goes on from the series of its name, or else from the column that was in its place. */
static bool list_columns(struct plan *plan) {
	const struct store *store = plan->store;
	size_t count = count_columns(plan->change);
	while (!plan->replaces && count < store->count && store->series[count]->is_column &&
	       !*store->series[count]->name) {
		count++;
	}
	name_columns(plan, count);
	for (plan->count = 0; plan->count < count; plan->count++) {
		struct plan_entry *entry = &plan->entries[plan->count];
		entry->series = *entry->name ? claim(plan, "", entry->name) : NULL;
		entry->is_listed = true;
	}
	for (size_t i = 0; i < count; i++) {
		struct plan_entry *entry = &plan->entries[i];
		if (!entry->series && i < store->count && plan->leaving[i] && plan->leaving[i]->is_column) {
			entry->series = plan->leaving[i];
			plan->leaving[i] = NULL;
		}
		if (!entry->series && !create_series(plan, entry, "")) {
			return false;
		}
	}
	return true;
}

static const char *set_of(const struct record *record, const char *otherwise) {
	const char *set = record_text(record, F_SET);
	return set ? set : otherwise;
}

static bool list_named(struct plan *plan, const char *set, const char *name,
                       const struct value *data) {
	struct plan_entry *entry = &plan->entries[plan->count++];
	bool is_added = record_find(plan->change->update, F_MORE_DATASETS);
	*entry = (struct plan_entry){is_added ? NULL : claim(plan, set, name), name, data,
	                             .is_listed = true};
	if (!entry->series && !create_series(plan, entry, set)) {
		return false;
	}
	/* The name may be in the caller's scratch memory, and a series that was found has it already.
	 */
	if (entry->is_new) {
		series_set_name(entry->series, name);
	}
	entry->name = NULL;
	return true;
}

static bool list_datasets(struct plan *plan, const char *set) {
	const struct record *update = plan->change->update;
	const struct value *more = record_find(update, F_MORE_DATASETS);
	value_for_each(item, more ? more : record_find(update, F_DATASETS)) {
		const struct record *dataset = record_from_value(item);
		const char *name = item->kind == VALUE_RECORD ? record_text(dataset, F_DATASET_NAME) : NULL;
		if (item->kind == VALUE_RECORD &&
		    !list_named(plan, set_of(dataset, set), name ? name : "", item)) {
			return false;
		}
	}
	return true;
}

/* Blank rows are skipped. */
static bool list_pairs(struct plan *plan, const char *set) {
	const struct value *rows = record_find(plan->change->update, F_STATES);
	value_for_each(row, rows ? rows : &missing) {
		char digits[NUMBER_TEXT_BYTES];
		const char *name = row->count ? format_verbatim(value_first(row), digits) : "";
		const struct value *value = row->count > 1 ? value_next(value_first(row)) : &missing;
		if ((*name || *format_verbatim(value, (char[NUMBER_TEXT_BYTES]){0})) &&
		    !list_named(plan, set, name, value)) {
			return false;
		}
	}
	return true;
}

static const char *name_of(const struct record *update) {
	const char *name = record_text(update, F_STATE_NAME);
	return name ? name : "";
}

/* A name with no value is removed. */
static bool list_one(struct plan *plan, const char *set) {
	const struct record *update = plan->change->update;
	const struct value *sample = record_find(update, F_SAMPLE);
	const struct value *value = sample ? NULL : record_find(update, F_STATE);
	if (!sample && !record_mentions(update, F_STATE)) {
		return true;
	}
	value = sample && sample->count ? value_first(sample) : value ? value : &missing;
	return list_named(plan, set, name_of(update), value);
}

static bool list_series(struct plan *plan) {
	const char *set = set_of(plan->change->update, "");
	switch (plan->form) {
	case FORM_COLUMNS:
		return list_columns(plan);
	case FORM_DATASETS:
		return list_datasets(plan, set);
	case FORM_PAIRS:
		return list_pairs(plan, set);
	case FORM_ONE:
		return list_one(plan, set);
	default:
		return true;
	}
}

/* Whether the update lists all that there is of the set of this series. */
static bool is_about(const struct plan *plan, const struct series *series) {
	const struct record *update = plan->change->update;
	const char *set = record_text(update, F_SET);
	if (plan->form == FORM_ONE) {
		return series_has_name(series, name_of(update)) && strcmp(series->set, set ? set : "") == 0;
	}
	return plan->form != FORM_NONE && !record_find(update, F_MORE_DATASETS) &&
	       (!set || plan->form == FORM_COLUMNS || strcmp(series->set, set) == 0);
}

static void add_unlisted(struct plan *plan) {
	for (size_t i = 0; i < plan->store->count; i++) {
		struct series *series = plan->leaving[i];
		bool ends = series && is_about(plan, series);
		bool goes = ends && (plan->replaces || plan->form == FORM_ONE ||
		                     (plan->form == FORM_COLUMNS && series->is_column));
		if (series && !goes) {
			plan->entries[plan->count++] = (struct plan_entry){series, .ends = ends};
			plan->leaving[i] = NULL;
		}
	}
}

static void move_entry(struct plan_entry *entries, size_t from, size_t to) {
	struct plan_entry moved = entries[from];
	memmove(entries + to + 1, entries + to, (from - to) * sizeof *entries);
	entries[to] = moved;
}

/* Where a history grows, its series stay in their places, and new ones come last. */
static void restore_order(struct plan *plan) {
	size_t placed = 0;
	for (size_t i = 0; i < plan->store->count; i++) {
		size_t at = placed;
		while (at < plan->count && plan->entries[at].series != plan->store->series[i]) {
			at++;
		}
		if (at < plan->count) {
			move_entry(plan->entries, at, placed++);
		}
	}
}

/* Sets that have a key in `override` come first, in the order of those keys. */
static bool set_comes_before(const struct value *parts, const char *a, const char *b) {
	if (strcmp(a, b) == 0) {
		return false;
	}
	const struct value *first = parts_find(parts, a), *second = parts_find(parts, b);
	return first != second ? !second || (first && first < second) : layout_compare_ids(a, b) < 0;
}

/* The order of the sets must not depend on which of them came first. */
static void order_sets(struct plan *plan) {
	const struct value *parts = record_find(plan->change->record, F_OVERRIDE);
	for (size_t i = 1; i < plan->count; i++) {
		size_t low = 0, high = i;
		while (low < high) {
			size_t middle = (low + high) / 2;
			if (set_comes_before(parts, plan->entries[i].series->set,
			                     plan->entries[middle].series->set)) {
				high = middle;
			} else {
				low = middle + 1;
			}
		}
		move_entry(plan->entries, i, low);
	}
}

/* Names that come and go must not fill the store, so the one that ended longest ago gives way. */
static bool drop_ended(struct plan *plan) {
	size_t oldest = plan->count, place = 0;
	double oldest_time = INFINITY;
	for (size_t i = 0; i < plan->count; i++) {
		const struct plan_entry *entry = &plan->entries[i];
		const struct series *series = entry->series;
		double time = samples_newest_time(&series->samples);
		bool is_silent = series->ttl > 0 && plan->change->wall - time > series->ttl;
		if (!entry->is_listed && (entry->ends || is_silent || series_has_ended(series)) &&
		    time < oldest_time) {
			oldest = i;
			oldest_time = time;
		}
	}
	if (oldest == plan->count) {
		return false;
	}
	while (plan->leaving[place]) {
		place++;
	}
	plan->leaving[place] = plan->entries[oldest].series;
	memmove(plan->entries + oldest, plan->entries + oldest + 1,
	        (--plan->count - oldest) * sizeof *plan->entries);
	return true;
}

static bool refuse_count(const struct plan *plan, size_t count) {
	static const char *const names[] = {[FORM_COLUMNS] = "value",
	                                    [FORM_DATASETS] = "datasets",
	                                    [FORM_PAIRS] = "rows",
	                                    [FORM_ONE] = "name"};
	return error_set(plan->change->error, ERROR_LIMIT, names[plan->form],
	                 "%s would have %zu series, past the limit of %zu",
	                 ops[record_op(plan->change->record)].name, count,
	                 plan->store->kind->max_series);
}

static size_t count_listed(const struct plan *plan) {
	const struct record *update = plan->change->update;
	const struct value *rows = record_find(update, F_STATES);
	size_t count = count_items(update, F_DATASETS) + count_items(update, F_MORE_DATASETS);
	value_for_each(row, rows ? rows : &missing) {
		count += row->count > 1 ||
		         (row->count && *format_verbatim(value_first(row), (char[NUMBER_TEXT_BYTES]){0}));
	}
	return count + count_columns(plan->change) + (plan->form == FORM_ONE);
}

static bool replaces_data(const struct plan *plan) {
	const struct record *update = plan->change->update;
	return plan->form == FORM_CLEAR || !plan->store->kind->keeps_history ||
	       (plan->form == FORM_COLUMNS && record_mentions(update, F_SAMPLES)) ||
	       (plan->form == FORM_DATASETS && !record_find(update, F_KEEP_BEFORE));
}

static void order_entries(struct plan *plan) {
	const struct record *update = plan->change->update;
	if (plan->form == FORM_NONE) {
		size_t columns = 0;
		while (columns < plan->count && plan->entries[columns].series->is_column) {
			columns++;
		}
		name_columns(plan, columns);
	} else if (plan->form != FORM_COLUMNS) {
		if (!plan->replaces || plan->form == FORM_ONE || record_find(update, F_MORE_DATASETS)) {
			restore_order(plan);
		}
		if (record_find(update, F_SET)) {
			order_sets(plan);
		}
	}
}

bool update_plan_init(struct plan *plan, struct store *store, const struct node_change *change) {
	*plan = (struct plan){store, change, update_form(change->update)};
	plan->replaces = replaces_data(plan);
	size_t listed = count_listed(plan), limit = store->kind->max_series;
	if (listed > limit && plan->form != FORM_ONE) {
		return refuse_count(plan, listed);
	}
	plan->entries = budget_calloc(change->budget, listed + store->count + 1, sizeof *plan->entries);
	plan->leaving = budget_calloc(change->budget, store->count + 1, sizeof(struct series *));
	if (!plan->entries || !plan->leaving) {
		return error_no_memory(change->error);
	}
	for (size_t i = 0; i < store->count; i++) {
		plan->leaving[i] = store->series[i];
	}
	if (!list_series(plan)) {
		return false;
	}
	add_unlisted(plan);
	while (plan->count > limit) {
		if (!drop_ended(plan)) {
			return refuse_count(plan, plan->count);
		}
	}
	order_entries(plan);
	return true;
}

void update_plan_finish(struct plan *plan) {
	for (size_t i = 0; i < plan->count; i++) {
		if (plan->entries[i].is_new) {
			series_destroy(plan->entries[i].series);
		}
		budget_free(plan->entries[i].summaries);
	}
	budget_free(plan->entries);
	budget_free(plan->leaving);
}
