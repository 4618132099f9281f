#pragma once

/* A stat that has `rows`: each name over its value, in a grid. */

#include "nodes/widgets/reading.h"

/* Its rows, or NULL unless it has several. A single one shows as a plain value does. */
const struct value *stat_rows_find(const struct record *record);

/* A node type's hooks, for a stat that has several rows. */
void stat_rows_judge(struct verdict *verdict, struct draw_context *context);
void stat_rows_describe(struct buffer *out, struct draw_context *context);
bool stat_rows_hides_parts(struct draw_context *context);
struct point stat_rows_measure(struct draw_context *context);
void stat_rows_draw(struct draw_context *context);
