#pragma once

/*
 * The series of one widget. They stay out of its record, so that adding a sample is cheap. Data
 * comes as columns (`values`, `value`), as `datasets`, or as pairs (`rows`, `name`).
 */

#include "format/format.h"
#include "model/node_type.h"
#include "series/series.h"

/* What a widget wants kept. */
struct store_kind {
	size_t max_series;
	bool keeps_history; /* Otherwise each series has one sample. */
	bool keeps_cells;   /* Values stay as they were given, words too, and are not converted. */

	/*
	 * Makes its values states, each of which holds until the next. Thinning may join those for
	 * which this gives one number, and keeps how long each such kind lasted.
	 */
	unsigned (*classify)(const struct format *format, const struct value *value);
};

struct store {
	const struct store_kind *kind;
	struct series **series;
	size_t count;
	size_t given_count;  /* The most samples that a series had when the data was last replaced. */
	double clock_offset; /* The wall clock less the steady one, as last seen. */
	bool has_data;       /* Data has come, even if it held nothing. */
	bool timed;          /* The data had times or names, so it gets a time axis. */
	bool counters;       /* The samples only grow, and what shows is their rate. */
};

/* These are a node type's hooks, as struct node_type describes them. */
bool store_check(const struct node_change *change);
bool store_update(void **state, const struct node_change *change, const struct store_kind *kind);
void store_encode(struct buffer *out, const void *state, double now, double wall);
bool store_encode_next(struct buffer *out, const void *state, size_t *position);
void store_destroy(void *state);

/* A node's state, which may be NULL, as a store whose times agree with the clock. */
const struct store *store_at(const void *state, double now, double wall);

/* How many samples a series keeps where no window decides that. */
size_t store_history(const struct store *store, const struct record *record);

/* Gives each series that has no colour the first that is free. */
void store_choose_colors(struct store *store);

/* Drops the samples and the series that are too old, and thins what is too much. */
void store_trim(struct store *store, const struct node_change *change);
