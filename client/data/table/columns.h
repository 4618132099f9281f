#pragma once

#include "client/data/table/table.h"

/* Finds the header of a table whose grid has been read, and then its times and the columns to use.
 */
bool columns_choose(struct table *table, const struct table_request *request, struct fault *fault);

/* Whether no cell of the column is a number, and some are words. */
bool column_is_words(const struct table *table, size_t column);

static inline void column_list_add(struct column_list *list, size_t column) {
	list->items[list->count++] = column;
}

bool column_list_has(const struct column_list *list, size_t column);
