#pragma once

#include "client/data/table.h"

/*
 * Finds the header of a table whose grid has been read, and then its times and the columns to use.
 * `picks` are the items of pick=: headings, or numbers from 1.
 */
bool columns_choose(struct table *table, const struct table_request *request,
                    const struct table_names *picks, struct fault *fault);

/* Whether the request itself says that the first row is a header, or that it is not. */
enum header columns_expect_header(const struct table_request *request,
                                  const struct table_names *picks);
