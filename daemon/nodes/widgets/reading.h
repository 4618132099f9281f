#pragma once

#include <math.h>

#include "model/node_type.h"
#include "protocol/number.h"
#include "protocol/record.h"

#define READING_DASH "–"

enum severity {
	SEVERITY_NONE,
	SEVERITY_WARN,
	SEVERITY_CRIT,
};

/* By the record's `warn` and `crit`. NAN is never severe. */
enum severity reading_severity(const struct record *record, double number);

struct notation {
	int decimals; /* Below 0, as few as it takes. */
	bool si;
};

/* A number as people read it: 1234567 may be "1.23" and "M". */
struct numeral {
	char digits[40];
	const char *prefix;
	int decimals;
};

/* NAN is a dash. */
struct numeral reading_format(double number, struct notation notation);

/* A widget's value, ready to show. */
struct reading {
	double number;    /* NAN for a word, and when it is missing. */
	const char *word; /* Shown in place of the number, unless NULL. */
	const char *unit; /* Never NULL. */
	struct notation notation;
};

/* `value` may be NULL. `target` is what it is easing to, which decides how many decimals show. */
struct reading reading_from(const struct record *record, const struct value *value,
                            const struct value *target);

/* A table's cell or a log's line, verbatim. A number is written into `digits`. */
const char *reading_cell_text(const struct value *cell, char digits[NUMBER_TEXT_BYTES]);

/* How far the number is from `min` to `max`, from 0 to 1. 0 for NAN. */
double reading_share(double number, double min, double max);

/* The record's `min` or `max`, or else `fallback`. */
double reading_limit(const struct record *record, enum field_id field, double fallback);

/* The share of a number on a bar's or a gauge's scale. */
static inline double reading_level(const struct record *record, double number) {
	return reading_share(number, reading_limit(record, F_MIN, 0),
	                     reading_limit(record, F_MAX, 100));
}

/* A node type's `check`: refuses a scale that ends no higher than it starts. */
bool reading_check_scale(const struct node_change *change);

/* The same for a bar or a gauge, whose scale is from 0 to 100 unless it says otherwise. */
bool reading_check_level(const struct node_change *change);
