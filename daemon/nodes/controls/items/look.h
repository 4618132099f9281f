#pragma once

/* The two ways in which a list shows its rows. */

#include "format/format.h"
#include "nodes/card.h"
#include "nodes/controls/items/row.h"

/* The record's rows, or NULL if it has none. */
static inline const struct value *items_rows(const struct draw_context *context) {
	const struct value *rows = record_find(context->target, F_ITEM_ROWS);
	return rows && rows->count ? rows : NULL;
}

/* A time as its age, a date as its day, and other text as it is. NULL gives an empty text. */
void items_show_time(struct draw_context *context, const struct value *time, struct shown *shown);

/* One under another, in a window that scrolls. */
void items_draw_list(struct draw_context *context);
struct point items_measure_list(struct draw_context *context);

/* One at a time, for `rotate`. */
void items_draw_headline(struct draw_context *context);
struct point items_measure_headline(struct draw_context *context);
