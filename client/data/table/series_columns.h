#pragma once

#include "client/data/table/table.h"

/*
 * Finds the column of times, and in a table with a row for each sample of each series, the columns
 * that name the series. Takes them out of the picked ones, and without pick=, also those that only
 * describe the samples.
 */
void series_columns_choose(struct table *table, const struct table_request *request);
