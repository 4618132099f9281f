#pragma once

#include "protocol/limits.h"
#include "series/notation.h"
#include "series/samples.h"
#include "series/span.h"

#define SERIES_NAME_BYTES 256
#define SERIES_NO_COLOR (-1)

/* The history of one name: its recent samples, and summaries of the older ones. */
struct series {
	struct samples samples;
	struct span *summaries; /* Oldest first. */
	size_t summary_count;

	double step; /* Seconds from one sample to the next, if its data said so; or 0. */
	double ttl;  /* The longest that a sample holds, or 0 for no limit. */

	struct buffer texts;     /* Values of kind VALUE_TEXT, which samples refer to by offset. */
	size_t texts_used_bytes; /* What `texts` held when it was last cleared of unused ones. */

	int color;      /* Its place in the theme's colours, which it keeps for life. */
	int stack;      /* The stack that the edges of its summaries are of. */
	bool is_column; /* It is fed by position, and named by the `series` field. */
	struct notation notation;
	char set[LIMIT_NAME_BYTES + 1];
	char name[SERIES_NAME_BYTES];
};

/* NULL when out of memory. */
struct series *series_create(struct budget *budget);
void series_destroy(struct series *series);

/* A long name is cut. */
void series_set_name(struct series *series, const char *name);
bool series_has_name(const struct series *series, const char *name);

/* Its name, or else its set. */
static inline const char *series_title(const struct series *series) {
	return *series->name ? series->name : series->set;
}

/* Drops the samples and summaries from `time` on. */
void series_cut(struct series *series, double time);

/* Drops what is before `time`, but for the last `spare` samples, for a line to come in from. */
void series_forget(struct series *series, double time, size_t spare);

void series_drop_summaries(struct series *series);

/* Whether its newest sample is missing, or it has none. */
bool series_has_ended(const struct series *series);

/* Moves what took its time from this machine's clock, after that was set. */
void series_shift(struct series *series, double seconds);

/* The most that series_keep_text can need for this value. */
size_t series_text_bytes(const struct value *text);

/* Copies a text into room that was reserved in `texts`, and returns its offset. */
double series_keep_text(struct series *series, const struct value *text);

/* Frees the texts that no sample refers to, if they may have grown many. */
void series_collect_texts(struct series *series);

/* One sample as a span of no weight. */
struct span series_sample(const struct series *series, size_t index);

/* A span's value as a client gave it. A number is written into `scratch`. */
const struct value *series_value(const struct series *series, const struct span *span,
                                 struct value *scratch);
