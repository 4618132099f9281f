#pragma once

#include "client/data/table.h"

/*
 * Each of these adds a table's contents to a widget's command, which is an open JSON object. With
 * `has_names`, the command already has its own `columns` or `series`.
 */

bool fill_table(struct buffer *out, const struct table *table, bool has_names, struct fault *fault);
bool fill_status(struct buffer *out, const struct table *table, struct fault *fault);
void fill_log(struct buffer *out, const struct table *table);

/* It may set the table's warning. */
bool fill_chart(struct buffer *out, struct table *table, bool has_names, struct fault *fault);

/* The one cell becomes the member `key`. With none, that is missing, or is empty if `is_text`. */
bool fill_value(struct buffer *out, const struct table *table, const char *key, bool is_text,
                struct fault *fault);
