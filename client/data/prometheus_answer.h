#pragma once

#include <cJSON.h>

#include "client/command/report.h"
#include "protocol/buffer.h"

/* An answer of /api/v1/query or /api/v1/query_range, in 16 bytes for each point. */

struct point {
	double time, value;
};

struct time_series {
	cJSON *labels;        /* An object of strings, in order of name. */
	struct buffer points; /* In order of time, and never empty. */
};

struct answer {
	struct time_series *series;
	size_t count;
	bool is_range;
	char warning[200]; /* Why the answer may not be whole, or "". */
};

/* Parses the reply to any request, and refuses one that reports an error. Fills in the warning. */
cJSON *answer_open(struct answer *answer, const char *text, size_t length, struct fault *fault);

/* The series of a range are put in the order of their labels. Needs finishing even on a fault. */
bool answer_read(struct answer *answer, const char *text, size_t length, struct fault *fault);
void answer_finish(struct answer *answer);

/* Puts the series in the order of their labels. */
void answer_sort(struct answer *answer);

/* For walking two sorted answers together. A place past the end comes after every series. */
int answers_compare(const struct answer *a, size_t place_in_a, const struct answer *b,
                    size_t place_in_b);

static inline struct point *time_series_points(const struct time_series *series) {
	return (struct point *)series->points.data;
}

static inline size_t time_series_length(const struct time_series *series) {
	return series->points.length / sizeof(struct point);
}

static inline struct point time_series_last(const struct time_series *series) {
	return time_series_points(series)[time_series_length(series) - 1];
}

void time_series_finish(struct time_series *series);

/* Appends the series to `data` as its labels, `value` and `time`. NULL when out of memory. */
cJSON *time_series_add(cJSON *data, const struct time_series *series, struct point reading);

/* Adds `times`, `values` and `step`. A series that `has_ended` gets a gap after its last point. */
bool time_series_add_points(cJSON *object, const struct time_series *series, double step,
                            bool has_ended);

/* A sample as data: a number, null for NaN, or "+Inf" or "-Inf". */
cJSON *sample_json(double value);
