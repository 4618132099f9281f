#pragma once

/* What bars and a pie share: one value for each of several names. */

#include "nodes/widgets/chart/series_view.h"

/* As series_views_init, in the order of `sort`. Each one's size is its number, or NAN. */
bool named_values_init(struct series_views *views, struct draw_context *context);

/* These are a node type's hooks. */
bool named_values_update(void **state, const struct node_change *change);
void named_values_judge(struct verdict *verdict, struct draw_context *context);
void named_values_describe(struct buffer *out, struct draw_context *context);
