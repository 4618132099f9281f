#pragma once

/* Which series a store will have after an update, and what each is given. Making it changes none.
 */

#include "series/store.h"

/* How an update brings its data. */
enum form {
	FORM_NONE,
	FORM_CLEAR,    /* A null for all the data. */
	FORM_COLUMNS,  /* `values`, `value`, or both. */
	FORM_DATASETS, /* `datasets` or `more_datasets`. */
	FORM_PAIRS,    /* `rows`. */
	FORM_ONE,      /* `name`, or the `value` of a widget that takes states. */
};

struct plan_entry {
	struct series *series;
	const char *name;         /* Its new name, or NULL. */
	const struct value *data; /* Its dataset or its value, if it is listed and not a column. */
	struct span *summaries;   /* Room for those of its dataset. */
	bool is_new, is_listed;
	bool ends; /* The update is about its set, and does not list it. */
};

struct plan {
	struct store *store;
	const struct node_change *change;
	enum form form;
	bool replaces; /* What the listed series have is dropped. */

	struct plan_entry *entries; /* In their new order. With FORM_COLUMNS, the columns are first. */
	size_t count;

	/* The store's series, with NULL for those that have an entry. The rest will go. */
	struct series **leaving;
	size_t search_start;
};

enum form update_form(const struct record *update);

/* The number of rows in `values` and `value`. */
size_t update_count_rows(const struct record *update);

/* On failure it sets the error. It must be finished either way. */
bool update_plan_init(struct plan *plan, struct store *store, const struct node_change *change);

/* Frees the series that are still marked as new. */
void update_plan_finish(struct plan *plan);
