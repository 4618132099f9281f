#pragma once

/* How wide a table's columns are, and where they stand, at the size of type that it has now. */

#include "nodes/widgets/table/fit.h"

/* Gives each column the width of its widest cell. */
void table_measure_columns(struct table *table);

/* With the least gaps, and columns of words cut to `limit`. Numbers are never cut. */
double table_total_width(const struct table *table, double limit);

/* The width at which nothing is cut, though some cells may wrap. */
double table_uncut_width(const struct table *table);

/* Narrows or spreads the measured columns to the width of a pane. */
void table_place_columns(struct table *table);
