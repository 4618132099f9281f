#include "client/runner/sources/prometheus_reducers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double first(double *values, size_t count) {
	return values[0];
}

static double last(double *values, size_t count) {
	return values[count - 1];
}

static double least(double *values, size_t count) {
	double result = values[0];
	for (size_t i = 1; i < count; i++) {
		result = MIN(result, values[i]);
	}
	return result;
}

static double greatest(double *values, size_t count) {
	double result = values[0];
	for (size_t i = 1; i < count; i++) {
		result = MAX(result, values[i]);
	}
	return result;
}

static double sum(double *values, size_t count) {
	double result = 0;
	for (size_t i = 0; i < count; i++) {
		result += values[i];
	}
	return result;
}

static double mean(double *values, size_t count) {
	return sum(values, count) / (double)count;
}

static int compare_values(const void *left, const void *right) {
	double a = *(const double *)left, b = *(const double *)right;
	return (a > b) - (a < b);
}

static double median(double *values, size_t count) {
	qsort(values, count, sizeof *values, compare_values);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double how_many(double *values, size_t count) {
	return (double)count;
}

static double range(double *values, size_t count) {
	return greatest(values, count) - least(values, count);
}

static double difference(double *values, size_t count) {
	return values[count - 1] - values[0];
}

/* What a counter has gained. After it falls, it is taken to have started again from 0. */
static double delta(double *values, size_t count) {
	double result = 0;
	bool was_rising = true;
	for (size_t i = 1; i < count; i++) {
		bool is_rising = values[i] >= values[i - 1];
		if (is_rising && was_rising) {
			result += values[i] - values[i - 1];
		} else if (is_rising || i == count - 1) {
			result += values[i];
		}
		was_rising = is_rising;
	}
	return result;
}

static const struct reducer reducers[] = {
	{"first", first}, {"last", last},       {"min", least},     {"max", greatest},
	{"sum", sum},     {"mean", mean},       {"median", median}, {"count", how_many},
	{"range", range}, {"diff", difference}, {"delta", delta},
};

const struct reducer *reducer_find(const char *name, size_t length) {
	for (size_t i = 0; i < ARRAY_LENGTH(reducers); i++) {
		if (strlen(reducers[i].name) == length && memcmp(reducers[i].name, name, length) == 0) {
			return &reducers[i];
		}
	}
	return NULL;
}

double reducer_apply(const struct reducer *reducer, const struct time_series *series) {
	double *values = calloc(time_series_length(series), sizeof *values);
	size_t count = 0;
	for (size_t i = 0; values && i < time_series_length(series); i++) {
		values[count] = time_series_points(series)[i].value;
		count += !isnan(values[count]);
	}
	double result = count ? reducer->reduce(values, count) : NAN;
	free(values);
	return result;
}
