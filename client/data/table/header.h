#pragma once

#include "client/data/table/table.h"

/* Telling a table's header from its rows. */

/* Whether the request itself says that the first row is a header, or that it is not. */
enum header header_expect(const struct table_request *request);

/* Settles the table's `header` and `first_row`, once its grid has been read. */
void header_find(struct table *table, const struct table_request *request);

/* Whether two headings look like those of a name and a state, in either order. */
bool header_is_of_pairs(const char *first, const char *second);
bool header_has_state_first(const char *first, const char *second);

/* Whether a cell is neither a number, nor a missing value, nor a time. */
bool cell_is_word(const char *text);
