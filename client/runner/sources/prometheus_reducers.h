#pragma once

#include "client/data/prometheus_answer.h"

/* One figure for all the points of a series. The names are Grafana's. */
struct reducer {
	const char *name;
	double (*reduce)(double *values, size_t count); /* Gets at least one number. */
};

/* The one whose name is the first `length` bytes of `name`, or NULL. */
const struct reducer *reducer_find(const char *name, size_t length);

/* Skips the points that are not numbers. NAN if all are, or when out of memory. */
double reducer_apply(const struct reducer *reducer, const struct time_series *series);
