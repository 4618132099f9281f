#pragma once

/* Puts the values of an update into one series. Room is reserved first, so that nothing can fail.
 */

#include "series/store.h"

struct intake {
	struct store *store;
	struct series *series;
	const struct node_change *change;
	struct format format;
};

/* How much an update adds to a series. */
struct intake_size {
	size_t samples, text_bytes;
};

/* The value may be NULL. */
void intake_count_value(struct intake_size *size, const struct value *value);
void intake_count_dataset(struct intake_size *size, const struct record *dataset);

/* Once the series has a unit by its fields, the readings that brought theirs are converted to it.
 */
void intake_init(struct intake *intake, struct store *store, size_t index,
                 const struct node_change *change);

/* With no value, the sample is an omitted one. */
void intake_add(struct intake *intake, const struct value *value, double time, bool dated);

/* Samples with no times of their own are this far apart, and the last is from `arrival`. */
double intake_spacing(const struct record *record, size_t count);

/* Leaves out the samples before `from`. */
void intake_add_dataset(struct intake *intake, const struct record *dataset, double arrival,
                        double from);

/* Makes room for a dataset's `summaries`, or gives NULL if it has none. */
bool intake_reserve_summaries(struct span **summaries, const struct record *dataset,
                              const struct node_change *change);

/* Reads them into that room, which the series takes, in place of its own. */
void intake_add_summaries(struct intake *intake, struct span *summaries,
                          const struct record *dataset);

bool intake_check_dataset(const struct record *dataset, struct error *error);

/* Of a summary of numbers and one of a state, as `summaries` lists them. */
enum {
	SUMMARY_TIME,
	SUMMARY_WEIGHT,
	SUMMARY_MEAN,
	STATE_SUMMARY_CELLS,
	SUMMARY_LOW = STATE_SUMMARY_CELLS,
	SUMMARY_HIGH,
	SUMMARY_SUM,
	SUMMARY_SECONDS,
	SUMMARY_AFTER_GAP,
	SUMMARY_EDGE_LOW,
	SUMMARY_EDGE_HIGH,
	SUMMARY_CELLS
};
